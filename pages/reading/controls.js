// Nobody reads a response in less, and the halves of a double press are closer than this.
const SEEN_AFTER_MS = 300;

// Tells a key that was meant for what is on screen from one that was meant for the one before.
class Glance {
  shownAt = Infinity;
  quietSince = 0;

  restart() {
    this.shownAt = Infinity;
    cancelAnimationFrame(this.frame);
    // A hidden tab paints nothing, and so starts no clock.
    this.frame = requestAnimationFrame(() => (this.shownAt = performance.now()));
  }

  // For one that the person has gone back to.
  waive() {
    cancelAnimationFrame(this.frame);
    this.shownAt = performance.now() - SEEN_AFTER_MS;
    this.quietSince = 0;
  }

  // A press that comes too soon starts the wait again, so drumming on a key labels nothing.
  allows(pressedAt) {
    const seen = pressedAt - Math.max(this.shownAt, this.quietSince) >= SEEN_AFTER_MS;
    if (!seen) this.quietSince = pressedAt;
    return seen;
  }
}

const KEY_NAMES = { "⌫": "Backspace", "→": "ArrowRight", "↵": "Enter" };

// `act` is given the time of the click.
function keyButton(key, title, act, className = "tool", definition = "") {
  const onclick = (event) => event.detail < 2 && act(event.timeStamp);
  const made = el("button", { type: "button", className, value: title, onclick, ariaKeyShortcuts: KEY_NAMES[key] ?? key });
  made.append(el("kbd", { ariaHidden: "true" }, key), el("strong", {}, title));
  if (definition) made.append(el("small", {}, definition));
  return made;
}

const labelButtons = (labels, act) =>
  labels.map((label) => keyButton(label.key, label.name, (at) => act(label.name, at), "choice", label.definition));

function markChosen(group, name) {
  for (const each of group.querySelectorAll(".choice")) each.ariaPressed = each.value === name;
}

// Enter ends it, and no key that is typed into it reaches the page.
function noteBox(title, maxLength, { onEnter, onEscape }) {
  const box = textArea({ ariaLabel: title, placeholder: title, maxLength, rows: 2 });
  box.addEventListener("keydown", (event) => {
    event.stopPropagation();
    const act = { Enter: !event.shiftKey && onEnter, Escape: onEscape }[event.key];
    if (!act || event.isComposing) return;
    event.preventDefault();
    if (!event.repeat) act();
  });
  return box;
}

function helpDialog(rubric, keys, reader) {
  const row = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  const labels = rubric.labels.map((each) => [`${each.key} ${each.name}`, each.definition, each.example, each.near_miss]);
  const dialog = el(
    "dialog",
    { ariaLabel: "Definitions and keys", onclose: () => reader.focus() },
    el("header", {}, el("h2", {}, "Definitions"), keyButton("?", "Close", () => dialog.close())),
    el("p", { className: "quiet" }, `Each example answers: ${rubric.example_prompt}`),
    el("table", {}, row("th", ["Label", "Means", "Example", "Near miss"]), labels.map((cells) => row("td", cells))),
    el("h2", {}, "Keys"),
    el("table", { className: "keys" }, keys.map((cells) => row("td", cells))),
  );
  return dialog;
}

// One screen lives as long as its place on the page, though Streamlit calls again when data changes.
function mount(root, make) {
  const screen = (root.screen ??= make());
  root.unmount?.();
  const onKey = (event) => {
    // One of Streamlit's panels may cover the response.
    if (document.querySelector("[data-testid=stPopoverBody]")?.getClientRects().length) return;
    const key = pressedKey(event);
    if (screen.help.open) return ["?", "h"].includes(key) && screen.help.close();
    const act = ["?", "h"].includes(key) ? () => screen.help.showModal() : screen.actionFor(key, event);
    if (!act) return;
    event.preventDefault();
    act(event.timeStamp);
  };
  document.addEventListener("keydown", onKey);
  const unfit = fillWindow(screen.element);
  root.unmount = () => {
    document.removeEventListener("keydown", onKey);
    unfit();
  };
  return () => root.unmount();
}
