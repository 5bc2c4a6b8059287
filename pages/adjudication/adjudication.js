// A key chooses the label, and Enter after the reason settles it.

const CAUSES = {
  disagreement: "People disagree",
  dissent: "A later label differs from the ruling",
  flag: "Flagged",
  stranded: "Nobody is left to label it",
  practice: "A batch drew it, and everyone sees its answer in practice",
};
const NOTHING = {
  waiting: "Nothing waits. A response comes here when people disagree on it, flag it, or all skip it.",
  settled: "Nothing has been settled here yet.",
  noted: "No annotator has written a note yet.",
};
const QUEUE_KEYS = [
  ["1, 2, 3…", "Chooses that label. Type the reason, and Enter settles it. Escape lets you choose again"],
  ["S or →", "Leaves it for later"],
  ["Backspace", "Goes back, to change a decision"],
  ["M", "Switches between the raw text and a formatted view"],
  ["↑ ↓ Space", "Scroll a long response"],
  ["? or H", "Opens and closes this"],
];

function card(name, verdict, lines, className = "") {
  const text = lines.filter(Boolean).map((line) => el("p", { dir: "auto" }, line));
  return el("li", { className, tabIndex: 0 }, el("h3", { dir: "auto" }, name), el("strong", {}, verdict), text);
}

class Queue {
  cases = [];
  at = 0;
  busy = false;
  chosen = null;
  glance = new Glance();

  constructor(element, data) {
    Object.assign(this, { element, data, reader: new Reader() });
    this.call = (name, body) => post(`${data.path}/${name}`, { project: data.project, person: data.person, ...body });
    this.help = helpDialog(data.rubric, QUEUE_KEYS, this.reader);
    this.count = el("span", { className: "count" });
    this.causes = el("strong");
    this.status = el("span", { className: "status", role: "status" });
    this.problem = el("p", { className: "problem", role: "alert", hidden: true });
    this.empty = el("p", { className: "done", role: "status", hidden: true });
    this.opinions = el("ul", { className: "opinions", ariaLabel: "What people said" });
    const choices = labelButtons(data.rubric.labels, (name, at) => this.choose(name, at));
    this.choices = el("div", { className: "choices", role: "group", ariaLabel: "Labels", hidden: true }, choices);
    this.box = noteBox("The reason", data.noteLength, { onEnter: () => this.settle(), onEscape: () => this.reader.focus() });
    // The key that chose the label would go on into the reason, if held or pressed twice.
    this.box.addEventListener("keydown", (event) => {
      const echo = event.repeat || event.timeStamp - this.chosenAt < SEEN_AFTER_MS;
      if (echo && data.rubric.labels.some((each) => each.name === this.chosen && each.key === event.key)) event.preventDefault();
      const meant = this.doubted;
      if (event.key !== "Enter") this.doubted = null;
      if (meant?.key !== event.key) return;
      event.preventDefault();
      this.box.value = this.box.value.trim().slice(1).trim();
      this.choose(meant.name, event.timeStamp);
    });
    this.reason = el("div", { className: "reason", hidden: true }, this.box, keyButton("↵", "Settle", () => this.settle()));
    this.backButton = keyButton("⌫", "Back", () => this.turn(-1));
    this.laterButton = keyButton("S", data.listing === "waiting" ? "Later" : "Next", () => this.turn(1));
    const tools = [this.backButton, this.laterButton, this.reader.viewButton, keyButton("?", "Definitions", () => this.help.showModal())];
    element.append(el("header", {}, this.count, this.causes, this.status), this.problem, this.empty, this.reader.element);
    element.append(this.opinions, this.choices, this.reason, el("div", { className: "tools" }, tools), this.help);
    this.turn(0);
  }

  get current() {
    return this.cases[this.at];
  }

  async work(failure, act) {
    if (this.busy) return;
    this.busy = true;
    try {
      await act();
    } catch (error) {
      showText(this.problem, `${failure} ${error.message}`);
    } finally {
      this.busy = false;
    }
  }

  turn(by) {
    if (this.at + by < 0 || (by > 0 && !this.current)) return;
    return this.work("The queue could not be loaded.", async () => {
      if (this.current) this.current.draft = this.box.value;
      if (!this.cases[this.at + by]) {
        const { cases, total } = await this.call("next", { listing: this.data.listing, after: this.cases.at(-1)?.id ?? "" });
        this.cases.push(...cases);
        this.total = total;
      }
      this.at += by;
      showText(this.problem, "");
      this.show();
      if (by < 0) this.glance.waive();
    });
  }

  show() {
    const shown = this.current;
    this.reader.show(shown);
    this.glance.restart();
    this.chosen = this.doubted = null;
    this.reason.hidden = true;
    this.box.value = shown?.draft ?? "";
    markChosen(this.choices, shown?.ruling?.label);
    this.choices.hidden = this.opinions.hidden = this.laterButton.disabled = !shown;
    this.backButton.disabled = this.at === 0;
    this.count.textContent = `${this.total.toLocaleString("en")} ${this.data.listing}`;
    this.causes.textContent = shown?.causes.map((cause) => CAUSES[cause]).join(" · ") ?? "";
    showText(this.empty, shown ? "" : this.whyEmpty());
    if (!shown && this.total) this.empty.append(button("Start again", () => this.restart(), "link"));
    if (shown) this.opinions.replaceChildren(...shown.opinions.map((each) => this.opinion(each)), ...this.ruling(shown.ruling));
  }

  whyEmpty() {
    if (!this.total) return NOTHING[this.data.listing];
    return this.data.listing === "waiting" ? "You have reached the end, and some still wait." : "That was the last.";
  }

  restart() {
    Object.assign(this, { cases: [], at: 0 });
    this.turn(0);
  }

  opinion({ rater, label, answers, note, flagged, skipped }) {
    const given = this.data.rubric.questions.filter(({ name }) => answers[name]).map(({ name, text }) => `${text} ${answers[name]}`);
    const verdict = [label ?? (skipped ? "skipped it" : "no label"), flagged && "⚑ flagged"].filter(Boolean).join(" · ");
    return card(rater, verdict, [note, ...given]);
  }

  ruling(ruling) {
    return ruling ? [card(`Settled by ${ruling.rater}`, ruling.label, [ruling.reason], "ruling")] : [];
  }

  choose(label, at) {
    if (this.busy || !this.current || !this.glance.allows(at)) return;
    Object.assign(this, { chosen: label, chosenAt: at, doubted: null });
    showText(this.problem, "");
    markChosen(this.choices, label);
    this.box.placeholder = `Why ${label}? Enter settles it`;
    this.reason.hidden = false;
    this.box.focus();
  }

  async settle() {
    const shown = this.current;
    const ruling = { label: this.chosen, reason: this.box.value.trim() };
    // A key that was meant to correct the choice has gone into the reason, or the reason begins so.
    const other = this.data.rubric.labels.find((each) => each.name !== this.chosen && each.key === ruling.reason[0]);
    if (other && (other !== this.doubted || ruling.reason === other.key)) {
      this.doubted = other;
      this.box.focus();
      const keep = ruling.reason === other.key ? "write a reason" : "press Enter again";
      return showText(this.problem, `Not settled yet. Did you mean ${other.name}? Then press ${other.key}. To keep ${this.chosen}, ${keep}.`);
    }
    let saved = false;
    await this.work("Not saved.", async () => {
      const { id } = await this.call("settle", { response: shown.id, replaces: shown.ruling?.id ?? 0, ...ruling });
      if (this.data.listing === "waiting" && !shown.settledHere) this.total -= 1;
      Object.assign(shown, { ruling: { id, rater: this.data.name, ...ruling }, settledHere: true });
      this.status.textContent = `Settled: ${ruling.label}`;
      this.box.value = "";
      saved = true;
    });
    if (saved) this.turn(1);
  }

  actionFor(key) {
    const label = this.data.rubric.labels.find((each) => each.key === key);
    if (label) return (at) => this.choose(label.name, at);
    const later = () => this.turn(1);
    return { s: later, ArrowRight: later, Backspace: () => this.turn(-1), m: () => this.reader.switchView() }[key];
  }
}

export default function ({ data, parentElement }) {
  return mount(parentElement, () => new Queue(parentElement.querySelector(".desk"), data));
}
