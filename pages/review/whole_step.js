// Then the whole: three scores, and a decision.

const SUGGESTIBLE = ["prompt", "rationale", "expected"];
const RESULTS = {
  accepted: "accepted",
  returned: "returned to its author",
  rejected: "rejected",
  split: "the reviewers disagree, so a lead will settle it",
  in_review: "saved, and it needs another review",
};

class WholeStep {
  scores = {};
  scoring = 0;
  comment = null;

  constructor(step, data, queue) {
    Object.assign(this, { step, data, queue });
    const noun = step.contents.length > 1 ? "triplet" : "item";
    this.task = step.isSplit ? `The reviewers disagree. Settle this ${noun}.` : `Review ${step.ownWork ? "your own" : "this"} ${noun}`;
    this.scoreNames = step.isSplit ? [] : Object.keys(data.scores);
    const whole = new WholeItem(step, data.titles);
    this.storedAs = `demur-review:${data.person}:${step.token}`;
    this.suggestionPlace = el("section", { className: "earlier", hidden: true, oninput: () => this.remember() });
    this.attested = el("input", { type: "checkbox" });
    this.attesting = el("label", { hidden: true }, this.attested, " I wrote this edit myself, with no help from AI");
    this.body = [...whole.elements, this.suggestionPlace];
    const checked = { project: data.project, person: data.person, contents: step.contents, items: step.items };
    // The review can go on without the checks.
    post("/api/drafts/advice", checked).then((advice) => whole.showAdvice(advice), () => {});

    this.keys = {
      ...Object.fromEntries(data.scale.map((value) => [value, () => this.score(this.scoreNames[this.scoring], value)])),
      Backspace: () => this.moveTo(Math.max(0, this.scoring - 1)),
      a: () => !this.comment && step.mayAccept && this.send("accept"),
      c: () => this.openComment("return"),
      e: () => this.suggest(),
      r: () => this.openComment("reject"),
    };
    this.scoreRows = this.scoreNames.map((name) => this.scoreRow(name));
    this.decisions = el(
      "div",
      { className: "decisions" },
      Object.assign(keyed("A", "Accept", this.keys.a, "primary"), { disabled: !step.mayAccept }),
      keyed("C", "Ask for changes", this.keys.c),
      keyed("E", "Suggest an edit", this.keys.e),
      keyed("R", "Reject", this.keys.r),
      el("span", { className: "quiet" }, !step.mayAccept ? "Only another lead can accept your own work." : !step.isSplit && "Score with 1 (poor) to 5 (good). ⌫ goes back."),
    );
    this.commentPlace = el("div", { className: "comment", hidden: true, onkeydown: (event) => this.onFieldKey(event) });
    this.suggestionPlace.onkeydown = this.commentPlace.onkeydown;
    this.controls = [el("div", { className: "scores" }, this.scoreRows), this.decisions, this.commentPlace];
    this.moveTo(0);
  }

  scoreRow(name) {
    const buttons = this.data.scale.map((value) =>
      Object.assign(button(String(value), () => this.score(name, value)), { ariaPressed: false, ariaLabel: `${name} ${value}` }),
    );
    const scale = el("div", { className: "scale" }, buttons);
    return el("div", { className: "score", role: "group", ariaLabel: name }, el("h3", {}, name), el("small", {}, this.data.scores[name]), scale);
  }

  score(name, value) {
    if (!name) return;
    this.scores[name] = value;
    const at = this.scoreNames.indexOf(name);
    for (const one of this.scoreRows[at].querySelectorAll("button")) one.ariaPressed = one.textContent === String(value);
    this.queue.complain("");
    this.moveTo(at + 1);
  }

  moveTo(position) {
    this.scoring = position;
    this.scoreRows.forEach((row, at) => (row.ariaCurrent = at === position));
  }

  openComment(decision) {
    if (decision === "reject") this.dropSuggestion();
    const label = decision === "reject" ? "Why is it rejected?" : "What should the author change?";
    // What was typed is kept through a change of mind.
    this.area ??= textArea({ id: "comment", rows: 2, oninput: () => this.remember() });
    this.comment = decision;
    const send = button(decision === "reject" ? "Reject it" : "Return to author", () => this.send(decision), "primary");
    const keys = el("span", { className: "quiet" }, "Ctrl+Enter sends it, Esc cancels.");
    this.commentPlace.replaceChildren(
      el("div", {}, el("label", { className: "title", htmlFor: "comment" }, label), this.area),
      this.attesting,
      el("div", { className: "decisions" }, send, button("Cancel", () => this.closeComment()), keys),
    );
    this.commentPlace.hidden = false;
    this.decisions.hidden = true;
    this.area.focus();
    this.remember();
  }

  // What is typed outlives a reload of this tab.
  remember() {
    const { comment, scores } = this;
    const suggestion = this.suggestionPlace.hidden ? null : this.suggestion;
    try {
      if (!comment) sessionStorage.removeItem(this.storedAs);
      else sessionStorage.setItem(this.storedAs, JSON.stringify({ comment, text: this.area.value, scores, suggestion }));
    } catch {
      // The browser keeps nothing, or is full.
    }
  }

  resume() {
    let typed;
    try {
      typed = JSON.parse(sessionStorage.getItem(this.storedAs));
    } catch {
      return;
    }
    if (!typed) return;
    for (const [name, value] of Object.entries(typed.scores)) this.score(name, value);
    this.openComment(typed.comment);
    this.area.value = typed.text;
    if (typed.suggestion) this.suggest(typed.suggestion);
    this.remember();
  }

  // To be shown if the item moves on before it can be saved.
  get typed() {
    const changed = (content, at) => SUGGESTIBLE.filter((name) => content[name] !== this.step.contents[at][name]).map((name) => content[name]);
    return [this.comment && this.area.value, ...(this.suggestion ?? []).flatMap(changed)].filter(Boolean).join("\n\n");
  }

  closeComment() {
    this.comment = null;
    this.dropSuggestion();
    this.commentPlace.hidden = true;
    this.decisions.hidden = false;
    this.remember();
    this.queue.complain("");
    this.queue.focus();
  }

  dropSuggestion() {
    this.suggestionPlace.hidden = this.attesting.hidden = true;
  }

  suggest(contents = this.step.contents) {
    this.openComment("return");
    if (!this.suggestion) this.buildSuggestion(contents);
    this.suggestionPlace.hidden = false;
    this.attesting.hidden = !this.step.isGold;
    this.suggestionPlace.scrollIntoView({ block: "start" });
    this.suggestionPlace.querySelector("textarea").focus({ preventScroll: true });
  }

  buildSuggestion(contents) {
    this.suggestion = structuredClone(contents);
    const isTriplet = this.suggestion.length > 1;
    const field = (content, name, control) => {
      Object.assign(control, { id: `suggested-${name}-${content.tier}`, value: content[name] ?? "" });
      control.oninput = () => (content[name] = name === "tier" ? control.value || null : control.value);
      const title = this.data.titles[name] + (isTriplet ? ` (${content.tier})` : "");
      return el("div", {}, el("label", { className: "title", htmlFor: control.id }, title), control);
    };
    const areas = (name) => this.suggestion.map((content) => field(content, name, textArea({ rows: name === "prompt" ? 3 : 2, value: content[name] })));
    const row = (...fields) => el("div", { className: "side-by-side" }, ...fields);
    const tiers = el("select", {}, new Option("(none)", ""), Object.keys(this.data.meanings).map((tier) => new Option(tier)));
    const [prompts, ...others] = SUGGESTIBLE.map(areas);
    this.suggestionPlace.replaceChildren(
      el("strong", {}, "Your suggested edit, which the author can take in one click"),
      row(prompts),
      ...(isTriplet ? others.map((fields) => row(fields)) : [row(...others, field(this.suggestion[0], "tier", tiers))]),
    );
  }

  onFieldKey(event) {
    if (event.isComposing) return;
    if (event.key === "Escape") this.closeComment();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) this.send(this.comment);
  }

  send(decision) {
    const verdict = {
      revisions: this.step.revisions,
      decision,
      scores: this.scores,
      reason: decision === "accept" ? "" : this.area.value,
      suggestion: this.suggestionPlace.hidden ? [] : this.suggestion,
      attested: this.attested.checked,
      settles: this.step.isSplit,
    };
    this.queue.send("verdict", verdict, ({ status }) => {
      this.comment = null;
      this.remember();
      return RESULTS[status];
    });
  }
}
