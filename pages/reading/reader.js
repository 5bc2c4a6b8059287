// A prompt and its response. Text goes in as text nodes alone, so it can never become markup.

const VIEW_SETTING = "demur-markdown";

const built = (node) => (typeof node === "string" ? node : el(node[0], {}, node.slice(1).map(built)));

class Reader {
  constructor() {
    const pane = (title, className, hint) => {
      const text = el("div", { className: `text ${className}`, tabIndex: 0, role: "region", ariaLabel: title });
      return [text, el("section", {}, el("h2", {}, title, hint), text)];
    };
    this.hint = el("small", { ariaHidden: "true" });
    const [prompt, promptPane] = pane("Prompt", "prompt");
    const [response, responsePane] = pane("Response", "response", this.hint);
    Object.assign(this, { prompt, response });
    // A screen reader speaks each new pair.
    this.element = el("div", { className: "panes", ariaLive: "polite", hidden: true }, promptPane, responsePane);
    this.response.onscroll = () => this.drawHint();
    this.viewButton = keyButton("M", "Formatted", () => this.switchView());
    this.markdown = localStorage.getItem(VIEW_SETTING) === "on";
  }

  show(shown) {
    this.shown = shown;
    this.element.hidden = !shown;
    if (!shown) return;
    this.prompt.textContent = shown.prompt ?? "(No prompt was imported.)";
    this.prompt.dir = direction(this.prompt.textContent);
    this.response.dir = direction(shown.text);
    this.drawResponse();
    this.prompt.scrollTop = this.response.scrollTop = 0;
    this.focus();
  }

  // So that the arrow keys scroll a long response.
  focus() {
    this.response.focus({ preventScroll: true });
  }

  switchView() {
    this.markdown = !this.markdown;
    localStorage.setItem(VIEW_SETTING, this.markdown ? "on" : "off");
    if (this.shown) this.drawResponse();
    this.focus();
  }

  drawResponse() {
    const nodes = this.markdown && this.shown.formatted;
    this.response.replaceChildren(...(nodes ? nodes.map(built) : [this.shown.text]));
    this.response.classList.toggle("formatted", Boolean(nodes));
    this.viewButton.ariaPressed = this.markdown;
    requestAnimationFrame(() => this.drawHint());
  }

  drawHint() {
    const { scrollTop, clientHeight, scrollHeight } = this.response;
    const hints = [
      this.markdown && this.shown?.formatted === null && "as raw text, so that none of it is lost",
      scrollTop + clientHeight < scrollHeight - 20 && "↓ more below",
    ];
    this.hint.textContent = hints.filter(Boolean).join(" · ");
  }
}

// The element fills the window below its top, so that its buttons are always in view.
function fillWindow(element) {
  const page = element.getRootNode().host.closest("[data-testid=stMain]");
  const fit = () => element.style.setProperty("--top", `${element.getBoundingClientRect().top + page.scrollTop}px`);
  const watcher = new ResizeObserver(() => requestAnimationFrame(fit));
  for (const each of [page, page.querySelector("[data-testid=stMainBlockContainer]")]) watcher.observe(each);
  return () => watcher.disconnect();
}
