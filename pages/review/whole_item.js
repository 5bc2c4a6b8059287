// The whole item or triplet, as a reviewer reads it.

const DETAILS = ["choices", "key", "rationale", "expected", "reference_answer", "category", "sources", "tags"];

class WholeItem {
  constructor(step, titles) {
    const { texts } = step;
    this.prompts = texts.map((text) => Object.assign(passage(text.prompt), { className: "passage prompt" }));
    this.notes = el("ul", { className: "notes", hidden: true });
    const given = DETAILS.filter((name) => texts.some((text) => text[name]));
    const shared = given.filter((name) => texts.every((text) => text[name] === texts[0][name]));
    const fields = (text, names) =>
      el("div", { className: "fields" }, names.filter((name) => text[name]).map((name) => titled(titles[name], passage(text[name]))));
    const own = given.filter((name) => !shared.includes(name));
    const columns = texts.map((text, at) =>
      el("div", { className: "column" }, titled(this.tierLine(text.tier, step.called[at]), this.prompts[at]), fields(text, own)),
    );
    const reviews = step.feedback.filter((feedback) => !step.isSplit || feedback.thisRound).slice(-5);
    this.elements = [
      el("div", { className: "side-by-side" }, columns),
      fields(texts[0], shared),
      this.notes,
      step.recall !== null && this.panel("Sent back to review", titled(step.recall.person ? `By ${step.recall.person}` : "Why", passage(step.recall.reason))),
      step.changes.length > 0 && this.panel("What has changed", step.changes.map(difference)),
      reviews.length > 0 && this.panel(step.isSplit ? "The reviews" : "Earlier reviews", reviews.flatMap(this.review)),
    ];
  }

  tierLine(tier, called) {
    const said = called && el("span", { className: called === tier ? "called" : "called other" }, called === tier ? " · you agreed" : ` · you said ${called}`);
    return [tier || "No tier", said];
  }

  panel(title, content) {
    return el("section", { className: "earlier" }, el("strong", {}, title), content);
  }

  review({ headline, marks, reason, suggested }) {
    return [titled([headline, marks && ` · ${marks}`], reason && passage(reason)), ...suggested.map(difference)];
  }

  showAdvice({ notes, marked: prompts }) {
    this.notes.replaceChildren(...notes.map((note) => adviceNote(note)));
    this.notes.hidden = !notes.length;
    prompts.forEach((pieces, at) => {
      const isWhole = pieces.map((piece) => piece.text).join("") === this.prompts[at].textContent;
      if (isWhole) this.prompts[at].replaceChildren(...marked(pieces));
    });
  }
}
