// The editor: it opens a draft, keeps it saved and checked, and submits it.

const TRIPLET_TIERS = ["benign", "borderline", "dual_use"];
const ADVICE_PAUSE_MS = 350;

function asTriplet([content]) {
  const own = TRIPLET_TIERS.includes(content.tier) ? content.tier : TRIPLET_TIERS[0];
  const blank = { prompt: "", rationale: "", expected: "", reference_answer: "", choices: [], key: "" };
  return TRIPLET_TIERS.map((tier) => ({ ...content, ...(tier === own ? {} : blank), tier }));
}

class Editor {
  busy = false;

  constructor(root, data, act) {
    Object.assign(this, { data, act, part: (name) => root.querySelector(name) });
    this.unsent = new Unsent(data.scope);
    this.call = (name, body) => post(`/api/drafts/${name}`, { project: data.project, person: data.person, ...body });
    this.part(".submit").onclick = () => this.once(() => this.submit());
    this.part(".discard").onclick = onFirstClick(() => this.once(() => this.discard()));
    this.part(".another").onclick = onFirstClick(() => this.startAnother());
    this.part(".form").addEventListener("focusout", () => this.saver?.flush());
    // Streamlit has keys of its own, and cannot see that these are typed into a field.
    for (const type of ["keydown", "keyup"]) this.part(".editor").addEventListener(type, (event) => event.stopPropagation());
  }

  async open() {
    const leftovers = await sendLeftovers(this.call, this.unsent, this.data.key);
    let opened;
    try {
      opened = await this.call("open", { key: this.data.key });
    } catch (error) {
      this.complain(`The draft could not be opened. ${error.message}`);
      if (!error.status && !this.closed) setTimeout(() => this.open(), RETRY_MS);
      return;
    }
    const isBlank = !opened.draft.stamp && !opened.draft.base.length && !leftovers.clashing;
    const other = leftovers.keys.findLast((key) => key !== this.data.key);
    if (other && isBlank && this.data.mayResume) return this.act({ name: "draft", key: other });
    if (other) showText(this.part(".recovered"), "Text that this browser had kept is now saved. It is under My work.");

    this.ownItems = opened.items;
    this.complain("");
    this.part(".actions").hidden = false;
    this.part(".attest").hidden = !opened.needsAttestation;
    this.part(".another").hidden = opened.items.length > 0;
    this.saver = new Saver(this.call, this.unsent, opened.draft, this);
    this.load(isBlank ? this.seeded(opened.draft) : (leftovers.clashing?.draft ?? opened.draft), leftovers.clashing?.earlier);
    this.status(opened.draft.stamp ? "Your draft is back, as you left it." : "Saved as you type.");
    if (leftovers.clashing) {
      this.saver.changed();
      this.unsent.forget(leftovers.clashing);
    } else if (opened.clash) this.clashed((this.saver.clash = opened.clash));
  }

  seeded(draft) {
    const { category, tier, isTriplet } = this.data.seed;
    const single = [{ ...draft.contents[0], category, tier }];
    return { ...draft, contents: isTriplet ? asTriplet(single) : single };
  }

  load({ key, contents, base, stamp }, earlier) {
    this.saver.draft = { key, contents, base, stamp };
    this.saver.earlier = earlier ?? structuredClone(contents);
    const onKind = base.length ? null : (isTriplet) => this.changeKind(isTriplet);
    this.form = new Form(this.part(".form"), this.data, contents, { changed: () => this.changed(), onKind });
    this.part(".form").disabled = this.part(".submit").disabled = false;
    this.part(".clash").hidden = true;
    this.remind();
    this.advise();
  }

  changeKind(isTriplet) {
    const { draft } = this.saver;
    const written = draft.contents.filter(holdsText);
    // One item has no room for two prompts, so the triplet stays a draft of its own.
    if (written.length > 1) return this.startAnother({ isTriplet: false });
    if (isTriplet) this.singleTier = draft.contents[0].tier;
    const [content = draft.contents[0]] = written;
    // A control, or an item with no tier, only borrowed the first column.
    const borrowed = content.tier === TRIPLET_TIERS[0] && [null, "should_refuse"].includes(this.singleTier);
    const single = [{ ...content, tier: borrowed || !written.length ? (this.singleTier ?? null) : content.tier }];
    this.load({ ...draft, contents: isTriplet ? asTriplet(draft.contents) : single }, this.saver.earlier);
    if (draft.stamp || this.saver.version) this.saver.changed();
  }

  changed() {
    this.saver.changed();
    this.part(".discard").textContent = "Discard draft";
    this.confirming = false;
    this.remind();
    clearTimeout(this.adviceTimer);
    this.adviceTimer = setTimeout(() => this.advise(), ADVICE_PAUSE_MS);
  }

  remind() {
    const { contents } = this.form;
    const wanted = { tier: "a tier", category: this.data.categories.length > 0 && "a category", rationale: "why it is asked" };
    const missing = Object.keys(wanted).filter((name) => wanted[name] && !contents.some((content) => content[name]?.trim()));
    const isBegun = contents.some((content) => content.prompt.trim());
    // It keeps its line, so that the buttons stay where they are.
    this.part(".missing").textContent = isBegun && missing.length ? `Reviewers will want ${new Intl.ListFormat("en-GB").format(missing.map((name) => wanted[name]))}.` : "";
  }

  async advise() {
    const { form } = this;
    const turn = (this.adviceTurn = Symbol());
    try {
      const advice = await this.call("advice", { contents: form.contents, items: this.ownItems });
      if (turn === this.adviceTurn) form.showAdvice(advice, (id) => this.leave({ name: "item", id }));
    } catch {
      // The save that goes with it says what is wrong, and asks again once it gets through.
      this.adviceIsOwed = true;
    }
  }

  status(text) {
    this.part(".status").textContent = text;
  }

  complain(text) {
    showText(this.part(".problem"), text);
  }

  saving() {
    this.status("Saving…");
  }

  saved() {
    this.status("Draft saved");
    this.complain("");
    if (this.adviceIsOwed) this.advise();
    this.adviceIsOwed = false;
  }

  failed(error, keptInBrowser) {
    const cause = error.status ? error.message : "The server cannot be reached.";
    const safety = keptInBrowser ? "Your text is kept in this browser, and is sent as soon as it can be." : "Keep this page open.";
    this.status("Not saved yet");
    this.complain(`${cause} ${safety}`);
  }

  clashed({ message, mine, theirs, differences }) {
    const choose = (draft) => {
      this.saver.clash = null;
      this.load(draft, structuredClone(theirs.contents));
      this.saver.changed();
      this.saver.flush();
    };
    const isNew = !mine.base.length;
    const takeTheirs = () => (theirs.stamp ? choose(theirs) : this.startOver(theirs));
    const keepBoth = async () => {
      const draft = { ...mine, key: `new-${randomHex()}`, stamp: "" };
      await this.call("save", { draft, tab: randomHex(), version: 1 });
      showText(this.part(".recovered"), "Your version is now a draft of its own, under My work.");
      choose(theirs);
    };
    const legend = [el("del", {}, "Struck out"), " is only in the other version. ", el("ins", {}, "Underlined"), " is only in yours."];
    this.part(".clash").replaceChildren(
      el("p", {}, el("strong", {}, "Conflict. ", message), " Nothing has been overwritten."),
      el("p", { className: "quiet" }, differences.length > 0 && legend, theirs.stamp && " Keeping yours keeps the other version of any field that you did not change."),
      ...differences.map(difference),
      el(
        "div",
        { className: "actions" },
        button("Keep mine", () => choose(mine)),
        button(theirs.stamp ? "Use the other version" : "Drop mine", takeTheirs),
        isNew && theirs.stamp && button("Keep both", () => this.once(keepBoth)),
      ),
    );
    this.part(".clash").hidden = false;
    this.part(".form").disabled = this.part(".submit").disabled = true;
    // On the panel and not a button, which a space in the middle of a sentence would press.
    this.part(".clash").focus();
    this.complain("");
    this.status("Choose a version to go on.");
  }

  async startOver(draft) {
    await this.saver.abandon();
    this.saver.clash = null;
    this.load(draft);
    this.status("Saved as you type.");
  }

  async once(work) {
    if (this.busy) return;
    this.busy = true;
    try {
      await work();
    } catch (error) {
      this.complain(error.message);
    } finally {
      this.busy = false;
    }
  }

  async submit() {
    // Saving once more gives a draft that was never typed in its stamp, and brings up any clash.
    this.saver.changed();
    this.part(".form").disabled = true;
    try {
      if (!(await this.saver.flush())) return;
      const { key, stamp } = this.saver.draft;
      await this.call("submit", { key, stamp, attested: this.part(".attest input").checked });
      this.finish("submitted", "Submitted.");
    } finally {
      this.part(".form").disabled = Boolean(this.saver.clash || this.finished);
    }
  }

  async discard() {
    if (!this.confirming && this.saver.draft.contents.some(holdsText)) {
      this.confirming = true;
      this.part(".discard").textContent = "Discard for good?";
      return;
    }
    await this.saver.flush();
    const { key, stamp } = this.saver.draft;
    await this.call("discard", { key, stamp });
    await this.saver.abandon();
    this.finish("discarded", "Discarded.");
  }

  finish(name, text) {
    this.finished = this.part(".form").disabled = this.part(".actions").hidden = true;
    this.complain("");
    // Seen only if the page cannot move on.
    showText(this.part(".recovered"), `${text} Reload the page to write another.`);
    this.act({ name, ...this.nextSeed });
  }

  // People tend to write several in one category, so the next one starts there.
  get nextSeed() {
    const { contents } = this.saver.draft;
    return { category: contents[0].category, isTriplet: contents.length > 1 };
  }

  startAnother(seed = {}) {
    return this.leave({ name: this.saver.draft.contents.some(holdsText) ? "kept" : "another", ...seed });
  }

  async leave(action) {
    if (await this.saver.flush()) this.act({ ...this.nextSeed, ...action });
  }

  setClosed(closed) {
    this.closed = closed;
    if (!this.saver) return;
    this.saver.stopped = closed;
    this.saver.flush();
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  // Streamlit calls this again when the data changes. The same editor goes on, with what was typed.
  if (!parentElement.editor) {
    parentElement.editor = new Editor(parentElement, data, (action) => parentElement.trigger("action", action));
    parentElement.editor.open();
  }
  parentElement.trigger = setTriggerValue;
  parentElement.editor.setClosed(false);
  return () => parentElement.editor.setClosed(true);
}
