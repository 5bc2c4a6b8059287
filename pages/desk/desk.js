// Responses are fetched ahead, and the desk moves on only when the server has committed a label.

const SLOW_MS = 400;
const WAITING = "Waiting for the server…";

class Desk {
  busy = false;
  // What stands in place of the labels: an extra question, or the feedback on a practice response.
  step = null;
  looks = [];
  glance = new Glance();

  constructor(element, data) {
    Object.assign(this, { element, data, reader: new Reader() });
    this.call = (name, body, options) =>
      post(`${data.path}/${name}`, { project: data.project, person: data.person, ...body }, options);
    this.remarks = new Remarks(this);
    this.help = helpDialog(data.rubric, deskKeys(data.rubric), this.reader);
    this.bar = el("progress", { ariaLabel: "Labelled by you" });
    this.count = el("span", { className: "count" });
    this.time = el("span", { className: "time-left" });
    this.status = el("span", { className: "status", role: "status" });
    this.problem = el("p", { className: "problem", role: "alert", hidden: true });
    this.empty = el("p", { className: "done", role: "status", hidden: true });
    this.stepPanel = el("div", { className: "step", role: "group", tabIndex: -1, hidden: true });
    const choices = labelButtons(data.rubric.labels, (name, at) => this.choose(name, at));
    this.choices = el("div", { className: "choices", role: "group", ariaLabel: "Labels", hidden: true }, choices);
    this.backButton = keyButton("⌫", "Back", () => this.back());
    this.forwardButton = keyButton("→", "Forward", () => this.forward());
    this.skipButton = keyButton("S", "Skip", (at) => this.skip(at));
    const { flagButton, noteButton, shown, box } = this.remarks;
    const helpButton = keyButton("?", "Definitions", () => this.help.showModal());
    const tools = [this.backButton, this.forwardButton, this.skipButton, flagButton, noteButton, this.reader.viewButton, helpButton];
    element.append(el("header", {}, this.bar, this.count, this.time, this.status), this.problem, this.empty);
    element.append(this.reader.element, shown, box, this.stepPanel, this.choices, el("div", { className: "tools" }, tools), this.help);
    keepLeases(this);
    this.begin();
  }

  begin() {
    this.clear();
    this.work("The responses could not be loaded.", () => this.next());
  }

  clear() {
    this.hand = new Hand(this.call);
    this.remarks.box.hidden = true;
    this.show();
  }

  async refresh() {
    const hand = this.hand;
    // A failure here can wait: it is met again, and shown, when the responses run out.
    hand.fetchedAt = Date.now();
    await hand.fetch().catch(() => {});
    if (this.busy || hand !== this.hand) return;
    if (hand.isOutdated) return this.begin();
    if (this.reader.shown) return this.drawProgress();
    if (hand.current) this.complain("");
    this.show();
  }

  async next() {
    const hand = this.hand;
    if (!hand.current) this.show();
    try {
      await hand.fill();
    } catch (error) {
      return this.complain(`The next response could not be loaded. ${error.message}`);
    }
    if (hand.isOutdated) {
      this.clear();
      return this.next();
    }
    this.show();
    // After the paint, which should not wait for it.
    if (hand.current && hand.isLow) requestAnimationFrame(() => setTimeout(() => this.refresh()));
  }

  show() {
    const response = this.hand.current;
    this.reader.show(response);
    this.glance.restart();
    this.remarks.draw(response);
    markChosen(this.choices, response?.label);
    this.setStep(null);
    this.forwardButton.hidden = !this.hand.isBack;
    this.skipButton.disabled = !response || response.practice;
    this.drawProgress();
    this.drawEmpty();
  }

  drawProgress() {
    const { progress, practice, current, coming, exhausted } = this.hand;
    if (!current && !exhausted) return;
    const left = Math.max(progress.left, coming.length);
    Object.assign(this.bar, { max: progress.labelled + left || 1, value: progress.labelled, hidden: Boolean(current?.practice) });
    const [done, all] = [progress.labelled, progress.labelled + left].map((n) => n.toLocaleString("en"));
    this.count.textContent = current?.practice ? `Practice: ${Math.max(1, practice)} to go` : `${done} of ${all} labelled`;
    this.time.textContent = current?.practice ? "These do not count. Each is followed by its answer." : timeLeft(this.looks, left);
  }

  drawEmpty() {
    const { current, exhausted, progress } = this.hand;
    const message = !current && exhausted ? whyEmpty(progress, this.hand.declined) + (this.data.otherProjects ? OTHER_PROJECTS : "") : "";
    // A screen reader would say it again after each poll.
    if (message === this.emptyMessage) return;
    this.emptyMessage = message;
    showText(this.empty, message);
    this.empty.classList.toggle("waiting", progress.with_others > 0);
    if (message && progress.skipped) this.empty.append(button("Show them again", () => this.unskip(), "link"));
  }

  setStep(step) {
    this.step = step;
    this.choices.hidden = Boolean(step) || !this.hand.current;
    this.stepPanel.hidden = !step;
    // N answers "no" for now.
    this.remarks.noteButton.disabled = Boolean(step?.undoable) || !this.hand.current;
    this.backButton.disabled = step ? !step.undoable : this.hand.at === 0;
    if (!step) return;
    // The second half of a double tap would land on whichever has taken the label's place.
    const readyAt = performance.now() + SEEN_AFTER_MS;
    const buttons = step.options.map(({ key, title, act }) => keyButton(key.toUpperCase(), title, (at) => at > readyAt && act(at), "choice"));
    this.stepPanel.replaceChildren(el("p", { dir: "auto" }, el("strong", {}, step.title), step.text), el("div", { className: "choices" }, buttons));
    this.stepPanel.ariaLabel = step.title;
    this.say(step.title + (step.text ?? ""), "spoken");
    this.reader.focus();
  }

  say(message, className = "") {
    this.status.replaceChildren(el("span", { className }, message));
  }

  complain(message) {
    showText(this.problem, message);
  }

  accepts(pressedAt) {
    const seen = this.glance.allows(pressedAt);
    if (this.busy || !this.hand.current || this.hand.current !== this.reader.shown) return false;
    if (!seen) this.say("A key came too soon, and was ignored. This response is new");
    return seen;
  }

  async work(failure, act) {
    this.busy = true;
    // Painting this at once would slow the usual save, which is over before it could be read.
    const slow = setTimeout(() => this.say(WAITING), SLOW_MS);
    try {
      await this.remarks.saveNote();
      await act();
    } catch (error) {
      this.say("");
      this.complain(`${failure} ${error.message}`);
    } finally {
      clearTimeout(slow);
      if (this.status.textContent === WAITING) this.say("");
      this.busy = false;
    }
  }

  choose(label, at) {
    if (this.accepts(at)) this.ask(label, {}, at);
  }

  // The label is stored together with its answers, so that none is left half done.
  ask(label, answers, at, lastKey) {
    const applies = (each) =>
      !(each.name in answers) && each.labels.includes(label) && Object.entries(each.needs).every(([name, answer]) => answers[name] === answer);
    const question = !this.hand.current.practice && this.data.rubric.questions.find(applies);
    if (!question) return this.save(label, answers, at);
    const options = question.answers.map((title, place) => {
      const key = question.keys[place];
      const isEcho = (now) => key === lastKey && now - at < SEEN_AFTER_MS;
      return { key, title, act: (now) => this.busy || isEcho(now) || this.ask(label, { ...answers, [question.name]: title }, now, key) };
    });
    this.setStep({ title: question.text, text: `\nYou chose ${label}. Back starts again.`, options, undoable: true });
  }

  save(label, answers, at) {
    const hand = this.hand;
    const response = hand.current;
    const ms = Math.max(0, Math.round(Math.min(at - this.glance.shownAt, 1e9)));
    this.work("Not saved.", async () => {
      const given = { response: response.id, label, answers, ms, practice: response.practice, replaces: response.label ?? "" };
      const reply = await hand.write("label", given);
      this.complain(reply.gone ?? reply.doubt ?? "");
      if (reply.doubt) return this.showStored(response, reply.label);
      if (reply.feedback) return this.giveFeedback(label, reply.feedback);
      if (reply.saved && !response.label) {
        hand.progress.labelled += 1;
        this.looks.push(ms);
      }
      if (reply.saved) Object.assign(response, { label, answers });
      this.say(reply.saved ? `Saved: ${label}` : "");
      hand.advance(reply.saved);
      // Those fetched ahead may have gone the same way.
      if (reply.gone) hand.coming = [];
      await this.next();
    });
  }

  showStored(response, label) {
    if (!response.label) this.hand.progress.labelled += 1;
    Object.assign(response, { label, answers: {} });
    // Those fetched ahead may have been labelled there too.
    this.hand.coming.splice(1);
    this.say("");
    this.show();
  }

  giveFeedback(given, { label, explanation }) {
    const title = given === label ? `✓ Right: ${label}.` : `✗ You chose ${given}. The answer is ${label}.`;
    const text = explanation || this.data.rubric.labels.find((each) => each.name === label).definition;
    const act = () =>
      this.busy ||
      this.work("", () => {
        this.say("");
        this.hand.advance(false);
        return this.next();
      });
    this.setStep({ title, text: `\n${text}`, options: [{ key: "↵", title: "Next", act }] });
  }

  skip(at) {
    const hand = this.hand;
    if (!this.accepts(at)) return;
    if (hand.current.practice) return this.say("Practice cannot be skipped. Guess, and see the answer");
    if (hand.isBack) return this.forward();
    this.work("Not skipped.", async () => {
      await hand.write("skip", { response: hand.current.id });
      this.complain("");
      this.say("Skipped");
      hand.advance(true);
      await this.next();
    });
  }

  async unskip() {
    await this.work("That did not work.", () => this.call("unskip"));
    this.begin();
  }

  back() {
    if (this.busy) return;
    if (this.step) return this.step.undoable && (this.setStep(null), this.say(""));
    if (this.hand.at > 0) this.turn(-1).then(() => this.glance.waive());
  }

  forward() {
    if (!this.busy && this.hand.isBack) this.turn(1);
  }

  turn(by) {
    return this.work("", async () => {
      this.hand.at += by;
      await this.next();
      const { isBack, current } = this.hand;
      if (!isBack) return this.say("");
      const answers = Object.entries(current.answers ?? {}).map(([name, answer]) => `${name}: ${answer}`);
      this.say(current.label ? `You gave this: ${[current.label, ...answers].join(" · ")}` : "You skipped this");
    });
  }

  actionFor(key, event) {
    // Enter on a button is that button's.
    if (key === "Enter" && event.composedPath()[0].matches?.("button, a")) return null;
    const option = this.step?.options.find((each) => (KEY_NAMES[each.key] ?? each.key) === key);
    if (option) return option.act;
    const label = !this.step && this.data.rubric.labels.find((each) => each.key === key);
    if (label) return (at) => this.choose(label.name, at);
    return {
      Backspace: () => this.back(),
      ArrowRight: this.hand.isBack && (() => this.forward()),
      s: (at) => this.skip(at),
      f: (at) => this.remarks.flag(at),
      n: (at) => this.remarks.open(at),
      m: () => this.reader.switchView(),
    }[key];
  }
}

export default function ({ data, parentElement }) {
  const unmount = mount(parentElement, () => new Desk(parentElement.querySelector(".desk"), data));
  const desk = parentElement.screen;
  if (desk.data.declined !== data.declined) {
    desk.data = data;
    desk.begin();
  }
  return unmount;
}
