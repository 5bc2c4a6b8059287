// The queue moves on only when the server has committed what was decided.

const DOUBLE_PRESS_MS = 350;

class Queue {
  skipped = [];
  busy = false;
  step = null;

  constructor(root, data) {
    Object.assign(this, { data, part: (name) => root.querySelector(name) });
    this.call = (name, body) => post(`/api/review/${name}`, { project: data.project, person: data.person, ...body });
    this.part(".skip").onclick = onFirstClick(() => this.skip());
    // Streamlit has keys of its own, and cannot see that these are typed into a field.
    for (const type of ["keydown", "keyup"]) this.part(".review").addEventListener(type, (event) => event.stopPropagation());
  }

  complain(text) {
    showText(this.part(".problem"), text);
  }

  focus() {
    this.part(".step").focus({ preventScroll: true });
  }

  async next() {
    this.busy = true;
    try {
      this.draw(await this.call("next", { skipped: this.skipped }));
    } catch (error) {
      this.draw({ step: null, failed: true });
      this.complain(`The next one could not be loaded. ${error.message}`);
    } finally {
      this.busy = false;
    }
  }

  draw({ step, waiting, failed }) {
    this.token = step?.token;
    this.step = step && new (step.kind === "tier" ? TierStep : WholeStep)(step, this.data, this);
    this.part(".task").textContent = this.step?.task ?? "";
    this.part(".count").textContent = waiting ? `${waiting.toLocaleString("en")} waiting` : "";
    this.part(".skip").hidden = !step;
    this.part(".step").replaceChildren(...(this.step?.body ?? [this.ending(waiting, failed)]).filter(Boolean));
    this.part(".controls").replaceChildren(...(this.step?.controls ?? []));
    this.part("header").scrollIntoView({ block: "nearest" });
    this.focus();
    this.step?.resume?.();
  }

  ending(waiting, failed) {
    const again = () => {
      this.skipped = [];
      this.complain("");
      this.next();
    };
    if (failed) return el("p", {}, button("Try again", again));
    const text = waiting ? "Only what you skipped is left." : "Nothing waits for your review. What others submit will appear here.";
    return el("p", { className: "done" }, text, button(waiting ? "Go back to it" : "Look again", again, "link"));
  }

  rescue(text) {
    if (!text) return;
    const note = el("div", { className: "note" }, "This is what you had typed, in case you still want it.");
    note.append(button("Dismiss", () => note.remove(), "link"), passage(text));
    this.part(".review").prepend(note);
  }

  skip() {
    if (this.busy || !this.step) return;
    this.skipped.push(this.token);
    this.complain("");
    this.part(".status").textContent = "Skipped for now.";
    this.next();
  }

  async send(name, body, describe) {
    if (this.busy) return;
    this.busy = true;
    this.part(".status").textContent = "Saving…";
    try {
      this.part(".status").textContent = `Last one: ${describe(await this.call(name, body))}.`;
      this.complain("");
    } catch (error) {
      this.part(".status").textContent = "";
      this.complain(error.status === 409 ? `${error.message} Here is the next.` : `Not saved. ${error.message}`);
      this.busy = false;
      if (error.status !== 409) return;
      this.rescue(this.step.typed);
    }
    await this.next();
  }

  onKey(event) {
    const key = pressedKey(event);
    const act = key === "s" && !this.step?.comment ? () => this.skip() : this.step?.keys[key];
    if (!act) return;
    event.preventDefault();
    event.stopPropagation();
    // A key that bounces must not decide on a prompt that nobody has read.
    const { last } = this;
    const bounced = last?.key === key && last.step !== this.step && event.timeStamp - last.at < DOUBLE_PRESS_MS;
    if (this.busy || bounced) return;
    this.last = { key, step: this.step, at: event.timeStamp };
    act();
  }
}

export default function ({ data, parentElement }) {
  if (!parentElement.queue) {
    const queue = (parentElement.queue = new Queue(parentElement, data));
    parentElement.listener = (event) => queue.onKey(event);
    queue.next();
  }
  document.addEventListener("keydown", parentElement.listener, true);
  return () => document.removeEventListener("keydown", parentElement.listener, true);
}
