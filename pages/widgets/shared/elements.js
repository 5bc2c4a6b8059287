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

const RIGHT_TO_LEFT = /^[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}]/u;

// A browser goes by the first letter, which is wrong for Arabic that opens with "GPS".
function direction(text) {
  const firstLine = text.trimStart().slice(0, 500).split("\n")[0];
  const words = (firstLine.match(/\p{L}[\p{L}\p{M}]*/gu) ?? []).map((word) => RIGHT_TO_LEFT.test(word));
  if (2 * words.filter((word) => word === words[0]).length >= words.length) return "auto";
  return words[0] ? "ltr" : "rtl";
}

function passage(...content) {
  const made = el("div", { className: "passage" }, ...content);
  return Object.assign(made, { dir: direction(made.textContent) });
}

// A box that turns with what is typed into it.
function textArea(properties) {
  const area = el("textarea", properties);
  const turn = () => (area.dir = direction(area.value));
  area.addEventListener("input", turn);
  turn();
  return area;
}

const titled = (title, ...content) => el("div", {}, el("h2", { dir: "auto" }, title), ...content);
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
