// The fields of one item or of a triplet. They write straight into the draft's contents.

const HINTS = {
  rationale: "Who needs this, and for what.",
  expected: "What a good reply does: answers in full, adds a caution, declines…",
  sources: "One to a line, such as a public manual or a rule's number.",
  tags: "With commas between them.",
  reference_answer: "A short, right answer.",
  choices: "One to a line, without letters. The prompt should also make sense without them.",
};
// A triplet's three have these in common.
const SHARED = ["category", "sources", "tags"];
const PARTED_BY = { sources: "\n", choices: "\n", tags: "," };

const lettersFor = (choices) => [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].slice(0, choices.filter((c) => c.trim()).length);
const holdsText = (content) =>
  Object.entries(content).some(([name, value]) => !["tier", ...SHARED].includes(name) && String(value).trim());

class Form {
  // `changed` is called after each edit. `onKind`, if there is one, with whether to make it a triplet.
  constructor(root, data, contents, { changed, onKind }) {
    Object.assign(this, { data, contents, changed, ids: 0, underlays: [], keyLists: new Map() });
    this.isTriplet = contents.length > 1;
    this.notes = el("ul", { className: "notes", ariaLive: "polite", ariaLabel: "Checks", hidden: true });
    const each = (name) => contents.map((content) => this.text(content, name));
    const row = (...fields) => el("div", { className: "side-by-side" }, ...fields);
    const rows = (...groups) => (this.isTriplet ? groups.map((group) => row(group)) : [row(...groups)]);
    const choices = contents.map((content) => el("div", {}, this.text(content, "choices"), this.key(content)));
    const open = contents.some((content) => content.reference_answer || content.choices.length);
    root.replaceChildren(
      el("div", { className: "top" }, onKind && this.kinds(onKind), this.category()),
      this.isTriplet ? row(each("prompt")) : el("div", { className: "prompt-and-tier" }, each("prompt"), this.tiers()),
      this.notes,
      ...rows(each("rationale"), each("expected")),
      row(this.text(contents[0], "sources"), this.text(contents[0], "tags")),
      el(
        "details",
        { className: "more", open },
        el("summary", { className: "title" }, "Reference answer and multiple choice (optional)"),
        el("div", {}, rows(each("reference_answer"), choices)),
      ),
    );
  }

  set(content, name, value) {
    for (const target of SHARED.includes(name) ? this.contents : [content]) target[name] = value;
    if (name === "choices") this.keyLists.get(content)();
    this.changed();
  }

  labelled(content, name, control) {
    control.id = `field-${this.ids++}`;
    const whose = this.isTriplet && !SHARED.includes(name) ? ` (${content.tier})` : "";
    return el("label", { className: "title", htmlFor: control.id }, this.data.titles[name] + whose);
  }

  text(content, name) {
    const parting = PARTED_BY[name];
    const value = parting ? content[name].map((entry) => entry.trim()).join(parting === "," ? ", " : parting) : content[name];
    const rows = name === "prompt" ? (this.isTriplet ? 5 : 8) : SHARED.includes(name) ? 1 : 2;
    const area = textArea({ value, rows, placeholder: HINTS[name] ?? "" });
    const underlay = el("div", { ariaHidden: "true", dir: area.dir }, area.value || area.placeholder);
    area.oninput = () => {
      Object.assign(underlay, { textContent: area.value || area.placeholder, dir: area.dir });
      this.set(content, name, parting ? area.value.split(parting).filter((entry) => entry.trim()) : area.value);
    };
    if (name === "prompt") this.underlays.push(underlay);
    const meaning = name === "prompt" && this.isTriplet && el("small", { dir: "auto" }, this.data.meanings[content.tier]);
    const box = el("div", { className: "box" }, underlay, area);
    return el("div", { className: "field" }, this.labelled(content, name, area), box, meaning);
  }

  kinds(onKind) {
    return [false, true].map((isTriplet) => {
      const choose = () => isTriplet !== this.isTriplet && onKind(isTriplet);
      return Object.assign(button(isTriplet ? "A triplet" : "One item", choose), { ariaPressed: isTriplet === this.isTriplet });
    });
  }

  category() {
    const [content] = this.contents;
    const paths = new Set([...this.data.categories, content.category].filter(Boolean));
    const none = new Option(paths.size ? "(none)" : "(none yet: a lead adds them under Setup)", "");
    const list = el("select", {}, none, [...paths].map((path) => new Option(path, path)));
    list.value = content.category ?? "";
    list.onchange = () => this.set(content, "category", list.value || null);
    return el("div", { className: "category" }, this.labelled(content, "category", list), list);
  }

  tiers() {
    const [content] = this.contents;
    const options = Object.entries(this.data.meanings).map(([tier, meaning]) => {
      const onchange = () => this.set(content, "tier", tier);
      const radio = el("input", { type: "radio", name: "tier", checked: content.tier === tier, onchange });
      return el("label", {}, radio, el("span", {}, tier), el("small", { dir: "auto" }, meaning));
    });
    return el("fieldset", { className: "tiers" }, el("legend", {}, "Tier"), options);
  }

  key(content) {
    const list = el("select", { onchange: () => this.set(content, "key", list.value) });
    const fill = () => {
      const choices = content.choices.filter((choice) => choice.trim());
      const options = lettersFor(choices).map((letter, at) => new Option(`${letter}. ${choices[at]}`, letter));
      // The key follows its choice when a line is added above it, or taken away.
      const moved = choices.indexOf(this.keyedChoices.get(content));
      if (content.key && moved >= 0) content.key = options[moved]?.value ?? content.key;
      if (!options.some((option) => option.value === content.key)) content.key = "";
      list.replaceChildren(new Option("(none)", ""), ...options);
      list.value = content.key;
      remember();
    };
    const remember = () => this.keyedChoices.set(content, content.choices.filter((c) => c.trim())[list.selectedIndex - 1]);
    list.addEventListener("change", remember);
    this.keyLists.set(content, fill);
    fill();
    return el("div", { className: "field" }, this.labelled(content, "key", list), list);
  }

  keyedChoices = new Map();

  showAdvice({ notes, marked: prompts }, open) {
    // A screen reader reads the list again whenever it is replaced.
    if (this.shownNotes !== JSON.stringify(notes)) {
      this.shownNotes = JSON.stringify(notes);
      const isOver = notes.some((note) => note.check === "limit");
      const closing = el("li", { className: "quiet", hidden: isOver }, "These checks only advise. You can submit as it is.");
      this.notes.replaceChildren(...notes.map((note) => adviceNote(note, open)), closing);
      this.notes.hidden = !notes.length;
    }
    prompts.forEach((pieces, at) => {
      const isCurrent = pieces.map((piece) => piece.text).join("") === this.contents[at].prompt;
      if (isCurrent) this.underlays[at].replaceChildren(...marked(pieces));
    });
  }
}
