// Text goes in as text nodes alone, so nothing that people or models wrote can become markup.

function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// The second click of a double click would land on whatever has taken the button's place.
const onFirstClick = (act) => (event) => event.detail < 2 && act();

const button = (label, act, className = "") =>
  el("button", { type: "button", className, onclick: onFirstClick(act) }, label);

const PIECE_TAGS = { removed: "del", added: "ins", differs: "mark" };
const marked = (pieces) => pieces.map(({ text, kind }) => (PIECE_TAGS[kind] ? el(PIECE_TAGS[kind], {}, text) : text));

const passage = (...content) => el("div", { className: "passage", dir: "auto" }, ...content);
const titled = (title, ...content) => el("div", {}, el("h3", { dir: "auto" }, title), ...content);
const difference = ({ title, pieces }) => titled(title, passage(marked(pieces)));

// One finding of the live checks. `open` is given the id of a near-duplicate.
function adviceNote(note, open) {
  const link = open && note.item && button("Open it", () => open(note.item), "link");
  const match = note.match.length > 0 && passage(marked(note.match));
  return el("li", { className: `note ${note.check}` }, note.text, link, match);
}

function showText(element, text) {
  Object.assign(element, { textContent: text, hidden: !text });
}
