// The desk moves on only when the server has committed the ruling.

const FORMS = { edit: EditForm, drop: DropForm };
// The candidate is no longer this person's to rule on.
const GONE = [404, 409];

class Triage {
  busy = false;
  form = null;
  glance = new Glance();

  constructor(element, data) {
    Object.assign(this, { element, data, sitting: new Sitting(data) });
    this.help = triageHelp(() => (this.form ? this.form.focus(true) : this.focus()));
    this.count = el("strong", { className: "count" });
    this.status = el("span", { className: "status", role: "status" });
    this.problem = el("p", { className: "problem", role: "alert", hidden: true });
    this.card = el("div", { className: "card", tabIndex: 0, role: "region", ariaLabel: "Candidate", ariaLive: "polite" });
    this.more = el("p", { className: "more", ariaHidden: "true", hidden: true }, "More below ↓");
    this.card.onscroll = () => this.hintAtMore();
    new ResizeObserver(() => this.hintAtMore()).observe(this.card);
    this.formPlace = el("div", { hidden: true });
    this.rulings = [
      keyButton("K", "Keep", (at) => this.keep(at), "choice"),
      keyButton("E", "Edit", (at) => this.open("edit", at), "choice"),
      keyButton("D", "Drop", (at) => this.open("drop", at), "choice"),
    ];
    this.backButton = keyButton("⌫", "Back", () => this.back());
    this.skipButton = keyButton("S", "Skip", () => this.skip());
    const tools = el("div", { className: "tools" }, this.backButton, this.skipButton, keyButton("?", "Help", () => this.help.showModal()));
    this.controls = el("div", { className: "controls" }, el("div", { className: "choices" }, this.rulings), tools);
    element.append(el("header", {}, this.count, this.status), this.card, this.more, this.problem, this.formPlace, this.controls, this.help);
    this.next();
  }

  get draft() {
    return new Draft(this.data.person, this.sitting.current);
  }

  focus() {
    this.card.focus({ preventScroll: true });
  }

  // So that nobody rules on a triplet whose third row is out of sight.
  hintAtMore() {
    const { scrollHeight, scrollTop, clientHeight } = this.card;
    this.more.hidden = scrollHeight - scrollTop - clientHeight < 8;
  }

  async next() {
    this.busy = true;
    let failure = "";
    try {
      await this.sitting.fill();
    } catch (error) {
      failure = `The next candidate could not be loaded. ${error.message}`;
    }
    this.busy = false;
    this.show(failure);
  }

  show(failure = "") {
    const { current, left, ruled, skipped, queue } = this.sitting;
    const counts = [[left[queue], "left"], [ruled.length || null, "ruled on"], [skipped.length || null, "skipped"]];
    this.count.textContent = counts.filter(([n]) => Number.isInteger(n)).map(([n, what]) => `${n.toLocaleString("en")} ${what}`).join(" · ");
    for (const each of [...this.rulings, this.skipButton]) each.disabled = !current;
    this.backButton.disabled = this.sitting.at === 0;
    this.glance.restart();
    this.draw(current && this.draft.read());
    this.card.scrollTop = 0;
    showText(this.problem, failure);
    if (!current) this.card.replaceChildren(this.ending(failure));
  }

  // With a verdict to start from, its form is open.
  draw(start, byKey = true) {
    const card = this.sitting.current;
    const acts = { save: (verdict) => this.rule(verdict), cancel: () => this.cancel(), changed: () => this.draft.write(this.form.verdict) };
    this.form = start ? new FORMS[start.ruling](card, start, this.data, acts) : null;
    this.card.replaceChildren(...(card ? cardView(card, this.data.meanings, this.form?.boxes) : []));
    this.formPlace.replaceChildren(this.form?.element ?? "");
    this.formPlace.hidden = !this.form;
    this.controls.hidden = Boolean(this.form);
    this.hintAtMore();
    this.focus();
    this.form?.focus(byKey);
  }

  ending(failure) {
    const { skipped, left, queue } = this.sitting;
    const title = failure ? "Try again" : skipped.length > 0 && left[queue] > 0 ? "Take them back" : "Look again";
    const text = !failure && el("p", { className: "done" }, whyEmpty(this.sitting, this.data.queueTitles));
    this.again = () => {
      if (this.busy) return;
      if (!failure) this.sitting.skipped = [];
      this.next();
    };
    return el("div", { className: "ending" }, text, keyButton("↵", title, this.again));
  }

  mayRule(at) {
    return !this.busy && this.sitting.current && this.glance.allows(at);
  }

  // The reason for an earlier edit still holds while the edit does.
  get standing() {
    const card = this.sitting.current;
    return { prompts: promptsOf(card), reason: card.verdict?.ruling === "drop" ? "" : (card.verdict?.reason ?? "") };
  }

  keep(at) {
    if (this.mayRule(at)) this.rule({ ...this.standing, ruling: "keep" });
  }

  open(ruling, at, byKey = false) {
    if (!this.mayRule(at)) return;
    showText(this.problem, "");
    this.draw({ ...this.standing, ruling, ...(ruling === "drop" && { reason: "" }) }, byKey);
  }

  cancel() {
    if (this.busy) return;
    this.draft.write(null);
    if (!this.sitting.current.isGone) showText(this.problem, "");
    this.draw(null);
  }

  async rule(verdict) {
    if (this.busy) return;
    const { draft, sitting } = this;
    const card = sitting.current;
    this.freeze(true);
    this.status.textContent = "Saving…";
    try {
      await sitting.rule(verdict);
    } catch (error) {
      this.freeze(false);
      this.status.textContent = "";
      card.isGone = GONE.includes(error.status);
      if (card.isGone && verdict.ruling !== "edit") return this.passOver(error.message);
      const onward = " Copy what you want to keep, then cancel and skip it.";
      return showText(this.problem, `Not saved. ${error.message}${card.isGone ? onward : ""}`);
    }
    draft.write(null);
    this.status.textContent = `Last one: ${describeVerdict(card)}`;
    this.next();
  }

  // With no edit to lose, there is nothing to stay for.
  async passOver(why) {
    this.draft.write(null);
    this.sitting.skip();
    await this.next();
    if (this.problem.hidden) showText(this.problem, `The last one was not saved. ${why}`);
  }

  // What was typed during a save would be lost with the form.
  freeze(busy) {
    this.busy = busy;
    for (const box of this.element.querySelectorAll("textarea")) box.readOnly = busy;
  }

  skip() {
    if (this.busy || !this.sitting.current) return;
    this.status.textContent = this.sitting.isBack || this.sitting.current.isGone ? "" : "Last one: skipped";
    this.sitting.skip();
    this.next();
  }

  back() {
    if (this.busy || this.sitting.at === 0) return;
    this.sitting.at -= 1;
    this.status.textContent = "";
    this.show();
    this.glance.waive();
  }

  actionFor(key, event) {
    if (this.form) return this.form.keys[key];
    const [skip, back] = [() => this.skip(), () => this.back()];
    const act = {
      k: (at) => this.keep(at),
      e: (at) => this.open("edit", at, true),
      d: (at) => this.open("drop", at, true),
      s: skip,
      ArrowRight: skip,
      Backspace: back,
      ArrowLeft: back,
      Enter: !this.sitting.current && event.composedPath()[0] === this.card && ((at) => this.glance.allows(at) && this.again()),
    }[key];
    // Someone who is still typing a reason must not rule on the next with one of its letters.
    if (!act && key?.length === 1) this.glance.allows(event.timeStamp);
    return act;
  }
}

export default function ({ data, parentElement }) {
  return mount(parentElement, () => new Triage(parentElement.querySelector(".desk"), data));
}
