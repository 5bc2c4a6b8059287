// A name may wrap after an underscore or a slash, and a very long word anywhere.
const wrapping = (name) =>
  el("bdi", {}, ...(name.match(/[^_/\s]{24}|[^_/\s]*[_/\s]|[^_/\s]+/gu) ?? []).map((part) => [part, el("wbr")]));

function cellOf({ text, interval, basis, why, opens, words }, column, press) {
  if (words) return el(column ? "td" : "th", { className: "words", scope: "row" }, wrapping(text));
  const content = [
    opens || basis ? el("b", {}, text) : text,
    interval && " ",
    interval && el("span", {}, interval),
    basis && el("small", {}, basis),
  ];
  if (!opens) return el("td", { title: why ?? "" }, content);
  const title = why || "Read the responses";
  return el("td", {}, el("button", { type: "button", tabIndex: -1, title, onclick: press }, content));
}

// The table is one stop for the Tab key. The arrows move within it.
function steerWithArrows(body) {
  body.querySelector("button")?.setAttribute("tabindex", 0);
  body.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const column = event.target.closest("td").cellIndex;
    const upOrDown = event.key === "ArrowUp" || event.key === "ArrowDown";
    const buttons = [...body.querySelectorAll("button")].filter(
      (each) => !upOrDown || each.closest("td").cellIndex === column,
    );
    const next = buttons[buttons.indexOf(event.target) + step];
    if (!next) return;
    for (const each of body.querySelectorAll("button")) each.tabIndex = each === next ? 0 : -1;
    next.focus();
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".figures");
  holder.press = (row, column) => setTriggerValue("action", { row, column });
  // Building the same table again would take the focus out of it.
  const drawn = JSON.stringify(data);
  if (holder.drawn === drawn) return;
  holder.drawn = drawn;
  const titles = data.columns.map((title) => el("th", { scope: "col" }, wrapping(title)));
  const rows = data.rows.map((cells, row) =>
    el("tr", {}, cells.map((cell, column) => cellOf(cell, column, () => holder.press(row, column)))),
  );
  const body = el("tbody", {}, rows);
  holder.replaceChildren(el("table", { ariaLabel: data.title }, el("thead", {}, el("tr", {}, titles)), body));
  steerWithArrows(body);
}
