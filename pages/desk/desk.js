// Responses are fetched ahead, and the desk moves on only when the server has committed a label.
// Text goes in through textContent alone, so a response can never become markup.

const FETCH_WHEN_AHEAD = 8;

class Desk {
  responses = [];
  position = 0;
  // The labels of this sitting, by response id.
  given = new Map();
  busy = false;
  fetching = null;
  exhausted = false;

  constructor(root, data) {
    this.data = data;
    this.part = (name) => root.querySelector(name);
    this.part(".choices").replaceChildren(...data.labels.map((label) => this.choiceFor(label)));
    this.part(".back").onclick = onFirstClick(() => this.back());
  }

  choiceFor(label) {
    const button = this.part("template").content.firstElementChild.cloneNode(true);
    button.value = label.name;
    button.setAttribute("aria-keyshortcuts", label.key);
    button.querySelector("kbd").textContent = label.key;
    button.querySelector("strong").textContent = label.name;
    button.querySelector("small").textContent = label.definition;
    button.onclick = onFirstClick(() => this.label(label.name));
    return button;
  }

  get current() {
    return this.responses[this.position];
  }

  fetchMore() {
    this.fetching ??= post(this.data.nextPath, { project: this.data.project })
      .then(({ responses }) => {
        const known = new Set(this.responses.map((response) => response.id));
        this.responses.push(...responses.filter((response) => !known.has(response.id)));
        this.exhausted = responses.length === 0;
      })
      .finally(() => (this.fetching = null));
    return this.fetching;
  }

  async show() {
    try {
      while (!this.current && !this.exhausted) await this.fetchMore();
    } catch (error) {
      this.complain(`The next response could not be loaded. ${error.message} Reload the page.`);
    }
    this.draw();
    // A failure here can wait: it is met again, and shown, when the responses run out.
    if (this.responses.length - this.position < FETCH_WHEN_AHEAD) this.fetchMore().catch(() => {});
  }

  draw() {
    const response = this.current;
    const labelled = this.data.labelled + this.given.size;
    const total = Math.max(this.data.total, labelled + (response && !this.given.has(response.id) ? 1 : 0));
    Object.assign(this.part("progress"), { max: total, value: labelled });
    this.part(".count").textContent = `${labelled} of ${total} labelled`;
    this.part(".back").disabled = this.position === 0;
    this.part(".done").hidden = Boolean(response) || !this.exhausted;
    this.part(".panes").hidden = this.part(".choices").hidden = !response;
    if (!response) return;
    this.part(".prompt").textContent = response.prompt ?? "(No prompt was imported.)";
    this.part(".response").textContent = response.text;
    for (const text of [this.part(".prompt"), this.part(".response")]) text.dir = direction(text.textContent);
    this.part(".prompt").scrollTop = this.part(".response").scrollTop = 0;
    // So that the arrow keys scroll a long response.
    this.part(".response").focus({ preventScroll: true });
    for (const button of this.part(".choices").children) {
      button.setAttribute("aria-pressed", this.given.get(response.id) === button.value);
    }
  }

  complain(message) {
    showText(this.part(".problem"), message);
  }

  async label(name) {
    const response = this.current;
    if (this.busy || !response) return;
    this.busy = true;
    this.part(".status").textContent = "Saving…";
    try {
      await post(this.data.labelPath, { project: this.data.project, response: response.id, label: name });
      this.given.set(response.id, name);
      this.position += 1;
      this.complain("");
      this.part(".status").textContent = `Saved: ${name}`;
      await this.show();
    } catch (error) {
      this.part(".status").textContent = "";
      this.complain(`Not saved. ${error.message}`);
    } finally {
      this.busy = false;
    }
  }

  back() {
    if (this.busy || this.position === 0) return;
    this.position -= 1;
    this.part(".status").textContent = `You gave this: ${this.given.get(this.current.id)}`;
    this.draw();
  }

  onKey(event) {
    const key = pressedKey(event);
    const label = this.data.labels.find((label) => label.key === key);
    if (!label && key !== "Backspace") return;
    event.preventDefault();
    if (label) this.label(label.name);
    else this.back();
  }
}

export default function ({ data, parentElement }) {
  // Streamlit calls this again when the data changes. The same desk goes on, on the same response.
  if (!parentElement.desk) {
    const desk = (parentElement.desk = new Desk(parentElement, data));
    parentElement.listener = (event) => desk.onKey(event);
    desk.show();
  }
  document.addEventListener("keydown", parentElement.listener);
  return () => document.removeEventListener("keydown", parentElement.listener);
}
