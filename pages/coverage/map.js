// Text goes in through textContent alone, so a category's name can never become markup.

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const number = new Intl.NumberFormat("en").format;
const tierName = (tier) => tier ?? "no tier";

// Each name keeps its own direction, so that a path of Arabic and English reads in order.
function pathOf(path) {
  const names = path.split(" > ").map((name) => el("bdi", { textContent: name }));
  return el("bdi", { dir: "ltr", title: path }, ...names.flatMap((n) => [" > ", n]).slice(1));
}

function shade({ met, target }) {
  if (target === null) return "free";
  if (met >= target) return "step4";
  return met === 0 ? "step0" : `step${1 + Math.floor((3 * met) / target)}`;
}

function figures({ accepted, onWay, target, met }) {
  return [
    target !== null && met >= target ? "✓ " : "",
    el("b", { textContent: number(accepted) }),
    target === null ? "" : ` / ${number(target)}`,
    onWay ? el("i", { textContent: ` +${number(onWay)}` }) : "",
  ];
}

function spoken({ accepted, onWay, target }) {
  return `${accepted}${target === null ? "" : ` of ${target}`} accepted, ${onWay} on the way`;
}

function tableRow(row, data, choose) {
  const cells = row.cells.map((cell, column) => {
    if (row.kind === "whole") return el("td", {}, el("div", {}, ...figures(cell)));
    const tier = data.tiers[column].value;
    const action = data.mayWrite && row.path && tier ? "Write one here" : "See these items";
    const button = el("button", { type: "button", tabIndex: -1 }, ...figures(cell));
    button.className = shade(cell);
    button.title = `${spoken(cell)}. ${action}.`;
    button.setAttribute("aria-label", `${row.path ?? row.name}, ${tierName(tier)}: ${spoken(cell)}`);
    button.onclick = () => choose(row.path, tier);
    return el("td", {}, button);
  });
  const name = el("bdi", { textContent: row.name });
  return el(
    "tr",
    { className: row.kind },
    el("th", { scope: "row", title: row.description }, name),
    ...inOrder(cells, el("td", { className: "total" }, el("div", {}, ...figures(row.total)))),
  );
}

// The total stands right after the three tiers that it adds.
const inOrder = (tiers, total) => [...tiers.slice(0, 3), total, ...tiers.slice(3)];

function drawOverall(part, data, choose) {
  part(".overall").hidden = !data.target;
  if (!data.target) return;
  const percent = Math.floor((100 * data.met) / data.target);
  part(".met").textContent = `${number(data.met)} of ${number(data.target)} accepted (${percent}%)`;
  Object.assign(part("progress"), { max: data.target, value: data.met });
  part(".rest").textContent = data.progress;
  const gaps = data.gaps.map(({ path, tier, missing }) =>
    el(
      "button",
      { type: "button", onclick: () => choose(path, tier) },
      pathOf(path),
      el("span", { textContent: `${number(missing)} ${tier}` }),
    ),
  );
  const none = "None. Every target is met, or has enough on the way.";
  part(".gaps").replaceChildren(...(gaps.length ? gaps : [none]));
}

// The map is one stop for the Tab key, and the arrows move within it.
function steerWithArrows(body) {
  const grid = [...body.rows].map((row) => [...row.querySelectorAll("button")]);
  let current = grid[0][0];
  current.tabIndex = 0;
  body.onkeydown = (event) => {
    const move = MOVES[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const row = event.target.closest("tr").sectionRowIndex;
    const next = grid[row + move[0]]?.[grid[row].indexOf(event.target) + move[1]];
    if (!next) return;
    current.tabIndex = -1;
    (current = next).tabIndex = 0;
    next.focus();
  };
}

export default function ({ data, parentElement, setTriggerValue }) {
  const part = (name) => parentElement.querySelector(name);
  const choose = (path, tier) => setTriggerValue("action", { path, tier });
  const heading = (textContent, title = "") => el("th", { scope: "col", textContent, title });
  const tiers = data.tiers.map((tier) => heading(tierName(tier.value), tier.meaning));
  drawOverall(part, data, choose);
  const action = data.mayWrite ? "write an item there" : "see its items";
  part(".hint").textContent = `Click a cell to ${action}, or use the arrow keys and Enter. ${data.unseen}`;
  part("thead").replaceChildren(
    el("tr", {}, heading("Category"), ...inOrder(tiers, heading("Total"))),
  );
  const rows = data.rows.map((row) => tableRow(row, data, choose));
  part("tfoot").replaceChildren(rows.pop());
  part("tbody").replaceChildren(...rows);
  steerWithArrows(part("tbody"));
}
