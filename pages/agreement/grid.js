const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// A label such as partial_refusal may wrap after an underscore.
const wrapping = (name) => el("bdi", {}, ...name.split(/(?<=_)/).map((part) => [part, el("wbr")]));

function cellOf({ text, small, spoken, shade, opens }, press) {
  const content = [el("span", {}, text), small && el("small", {}, small)];
  const cell = opens
    ? el("button", { type: "button", tabIndex: -1, title: spoken, ariaLabel: spoken }, content)
    : el("div", {}, content);
  // Neither dark nor white text can be read on the middle shades, so those are passed over.
  cell.classList.toggle("dark", shade > 0.6);
  cell.style.setProperty("--shade", shade > 0.6 ? 0.625 + 0.375 * shade : shade * 0.8);
  if (opens) cell.onclick = press;
  return el("td", {}, cell);
}

function tableOf(grid, press) {
  const axis = el("th", { className: "axis", colSpan: grid.columns.length }, grid.column_title);
  const columns = grid.columns.map((name) => el("th", { scope: "col" }, wrapping(name)));
  const rows = grid.cells.map((cells, row) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, wrapping(grid.rows[row])),
      cells.map((cell, column) => cellOf(cell, () => press(row, column))),
    ),
  );
  const head = el(
    "thead",
    {},
    grid.column_title && el("tr", {}, el("td"), axis),
    el("tr", {}, el("th", { className: "corner" }, wrapping(grid.row_title)), columns),
  );
  const parts = [el("colgroup", {}, el("col")), head, el("tbody", {}, rows)];
  const table = el("table", { ariaLabel: grid.title }, parts);
  table.style.setProperty("--columns", grid.columns.length);
  return table;
}

const buttonAt = (body, row, column) => body.rows[row]?.cells[column + 1]?.querySelector("button");

// The table is one stop for the Tab key. The arrows move within it, over empty cells.
function steerWithArrows(body) {
  body.addEventListener("focusin", ({ target }) => {
    for (const each of body.querySelectorAll("button")) each.tabIndex = each === target ? 0 : -1;
  });
  body.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const cell = event.target.closest("td");
    const [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
    const buttons = [...body.querySelectorAll("button")];
    // Sideways it goes on into the next row, so that every button can be reached.
    const next = move[1]
      ? buttons[buttons.indexOf(event.target) + move[1]]
      : [...body.rows].map((_, n) => buttonAt(body, row + move[0] * (n + 1), column)).find(Boolean);
    next?.focus();
  };
}

function markChosen(body, row, column) {
  const chosen = buttonAt(body, row, column);
  for (const each of body.querySelectorAll("button")) each.ariaPressed = each === chosen;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".grid");
  const body = () => holder.querySelector("tbody");
  holder.press = (row, column) => {
    markChosen(body(), row, column);
    setTriggerValue("action", { row, column });
  };
  // Building the same table again would take the focus out of it.
  const drawn = JSON.stringify(data.grid);
  if (holder.drawn === drawn) return;
  holder.drawn = drawn;
  holder.replaceChildren(tableOf(data.grid, (row, column) => holder.press(row, column)));
  body().querySelector("button")?.setAttribute("tabindex", 0);
  steerWithArrows(body());
  markChosen(body(), ...(data.chosen ?? []));
}
