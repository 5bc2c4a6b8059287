// The person's flag and note on the response on screen.

class Remarks {
  constructor(desk) {
    this.desk = desk;
    const end = () => this.saveNote().then(() => desk.reader.focus(), () => {});
    const title = "A note for the lead, who may publish it. Enter or Escape saves it";
    this.box = noteBox(title, desk.data.noteLength, { onEnter: end, onEscape: end });
    this.box.onblur = () => document.hasFocus() && !this.box.hidden && this.saveNote({ close: false }).catch(() => {});
    this.shown = el("p", { className: "own-note", dir: "auto" });
    this.box.hidden = this.shown.hidden = true;
    this.flagButton = keyButton("F", "Flag", (at) => this.flag(at));
    this.noteButton = keyButton("N", "Note", (at) => (this.box.hidden ? this.open(at) : end()));
    this.saving = Promise.resolve();
  }

  draw(response) {
    this.response = response;
    this.flagButton.ariaPressed = Boolean(response?.flagged);
    this.flagButton.disabled = !response;
    showText(this.shown, this.box.hidden && response?.note ? `Your note: ${response.note}` : "");
  }

  // One after another, so that the last to be pressed is the last to be stored.
  save(name, response, change, said) {
    const saved = this.saving.then(async () => {
      const changed = change();
      if (!changed) return;
      await this.desk.call(name, { response: response.id, ...changed });
      Object.assign(response, changed);
      this.draw(this.response);
      this.desk.complain("");
      this.desk.say(said());
    });
    this.saving = saved.catch((error) => this.desk.complain(`The ${name} was not saved. ${error.message}`));
    return saved;
  }

  flag(at) {
    const response = this.response;
    if (!this.desk.accepts(at)) return;
    const said = () => (response.flagged ? "Flagged. Now label it or skip it" : "Flag removed");
    this.save("flag", response, () => ({ flagged: !response.flagged }), said).catch(() => {});
    if (this.box.hidden) this.desk.reader.focus();
  }

  open(at) {
    if (!this.desk.accepts(at)) return;
    Object.assign(this.box, { hidden: false, value: this.response.note });
    this.draw(this.response);
    this.box.focus();
  }

  get unsaved() {
    const note = this.box.value.trim();
    return !this.box.hidden && note !== this.response.note && { note };
  }

  // If it fails, the note stays in its box.
  async saveNote({ close = true } = {}) {
    if (this.box.hidden) return;
    await this.save("note", this.response, () => this.unsaved, () => "Note saved");
    this.box.hidden ||= close;
    this.draw(this.response);
  }
}
