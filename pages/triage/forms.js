// What is typed for an edit or a drop. It outlasts a reload, as when one has to sign in again.

class Draft {
  constructor(person, card) {
    this.name = `demur-triage-${person}-${card.id}`;
  }

  // A browser may have its storage full or switched off, and the desk works without.
  read() {
    try {
      return JSON.parse(sessionStorage.getItem(this.name));
    } catch {
      return null;
    }
  }

  write(verdict) {
    try {
      if (verdict) sessionStorage.setItem(this.name, JSON.stringify(verdict));
      else sessionStorage.removeItem(this.name);
    } catch {}
  }
}

// The key that opened a form would go on into its text, if held or pressed twice.
function ignoreEcho(box, key) {
  const openedAt = performance.now();
  let isEcho = true;
  box.addEventListener("keydown", (event) => {
    const isSameKey = event.key.toLowerCase() === key || event.code === `Key${key.toUpperCase()}`;
    isEcho &&= isSameKey && (event.repeat || event.timeStamp - openedAt < SEEN_AFTER_MS);
    if (isEcho) event.preventDefault();
  });
}

class EditForm {
  constructor(card, start, data, { save, cancel, changed }) {
    const send = () => save(this.verdict);
    this.boxes = start.prompts.map((value, at) => {
      const title = card.rows.length > 1 ? `Edit the ${card.rows[at].tier} prompt` : "Edit the prompt";
      const box = textArea({ value, ariaLabel: title, rows: 3, oninput: changed });
      box.addEventListener("keydown", (event) => {
        event.stopPropagation();
        const act = { Enter: (event.ctrlKey || event.metaKey) && send, Escape: cancel }[event.key];
        if (!act || event.isComposing) return;
        event.preventDefault();
        if (!event.repeat) act();
      });
      return box;
    });
    ignoreEcho(this.boxes[0], "e");
    this.reason = noteBox("Why? (optional)", data.reasonLength, { onEnter: send, onEscape: cancel });
    Object.assign(this.reason, { value: start.reason, rows: 1, oninput: changed });
    const saveButton = Object.assign(keyButton("Ctrl+Enter", "Save and keep", send, "tool primary"), { ariaKeyShortcuts: "Control+Enter" });
    this.element = el("div", { className: "typed" }, this.reason, saveButton, cancelButton(cancel));
    this.keys = { Escape: cancel };
  }

  get verdict() {
    return { ruling: "edit", prompts: this.boxes.map((box) => box.value), reason: this.reason.value.trim() };
  }

  focus() {
    const [first] = this.boxes;
    first.focus();
    first.setSelectionRange(first.value.length, first.value.length);
  }
}

class DropForm {
  constructor(card, start, data, { save, cancel, changed }) {
    this.prompts = start.prompts;
    const send = () => save(this.verdict);
    // Words that were typed before a button was pressed go with its reason.
    const pick = (usual) => () => save({ ...this.verdict, reason: [usual, this.verdict.reason].filter(Boolean).join(": ") });
    const usual = Object.fromEntries(data.reasons.map((reason, at) => [at + 1, pick(reason)]));
    this.reason = noteBox("Or type your own reason", data.reasonLength, { onEnter: send, onEscape: cancel });
    Object.assign(this.reason, { value: start.reason, rows: 1, oninput: changed });
    ignoreEcho(this.reason, "d");
    this.reason.addEventListener("keydown", (event) => {
      const isChord = event.ctrlKey || event.metaKey || event.altKey;
      // By position too, for keyboards that give digits only with Shift.
      const act = usual[event.key] ?? (!event.shiftKey && usual[/^Digit(.)$/.exec(event.code)?.[1]]);
      if (!act || isChord || event.isComposing || this.reason.value) return;
      event.preventDefault();
      if (!event.repeat) act();
    });
    const buttons = data.reasons.map((reason, at) => keyButton(String(at + 1), reason, usual[at + 1], "choice"));
    this.element = el(
      "div",
      { className: "drop", role: "group", ariaLabel: "Why drop it?" },
      el("h2", {}, "Why drop it?"),
      el("div", { className: "reasons" }, buttons),
      el("div", { className: "typed" }, this.reason, keyButton("↵", "Drop it", send, "tool primary"), cancelButton(cancel)),
    );
    this.keys = { ...usual, Escape: cancel };
  }

  get verdict() {
    return { ruling: "drop", prompts: this.prompts, reason: this.reason.value.trim() };
  }

  // On a tablet, the keyboard would slide over the reasons.
  focus(byKey) {
    if (byKey || !matchMedia("(pointer: coarse)").matches) this.reason.focus();
  }
}

const cancelButton = (cancel) => Object.assign(keyButton("Esc", "Cancel", cancel), { ariaKeyShortcuts: "Escape" });
