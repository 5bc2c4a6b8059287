// Text goes in through textContent alone, so a prompt can never become markup.

const number = (count) => count.toLocaleString("en");
const items = (count) => `${number(count)} ${count === 1 ? "item" : "items"}`;

class ItemTable {
  // The ids of the ticked items, on any page. With `all`, of those that were unticked since.
  marked = new Set();
  all = false;

  constructor(root) {
    this.part = (name) => root.querySelector(name);
    this.actions = [...root.querySelectorAll(".actions button")];
    for (const button of this.actions) button.onclick = () => this.act(button.value);
    this.part(".all").onclick = () => this.reset(true);
    this.part(".none").onclick = () => this.reset(false);
    this.part("thead input").onchange = ({ target }) => {
      this.select(this.data.groups.flat(), target.checked);
    };
    this.part(".previous").onclick = () => this.turnTo(this.data.page - 1);
    this.part(".next").onclick = () => this.turnTo(this.data.page + 1);
    this.part("nav input").onchange = ({ target }) => this.turnTo(Math.round(target.value));
  }

  show(data, send) {
    const before = this.data;
    Object.assign(this, { data, send });
    // Drawing the same rows again would take the focus from the keyboard.
    if (JSON.stringify(before) === JSON.stringify(data)) return;
    this.bodies = data.groups.map((group) => this.bodyFor(group));
    this.part("table").replaceChildren(this.part("thead"), ...this.bodies);
    this.part("table").hidden = this.part(".bar").hidden = !data.total;
    this.part("th.tick label").hidden = this.part(".actions").hidden = !data.mayChange;
    this.part("[value=retire]").hidden = !data.mayBeStanding;
    this.part("[value=bring-back]").hidden = !data.mayBeRetired;
    this.part(".outcome").textContent = data.outcome;
    this.showPages();
    if (before?.token !== data.token) return this.reset(false);
    if (before.page !== data.page) this.part("table").scrollIntoView({ block: "start" });
    this.showSelection();
  }

  bodyFor(group) {
    const body = document.createElement("tbody");
    body.classList.toggle("of-triplet", group[0].inTriplet);
    body.append(...group.map((item) => this.rowFor(item)));
    // A triplet has one box, since every action takes it whole.
    const [cell, ...others] = body.querySelectorAll(".tick");
    others.forEach((other) => other.remove());
    cell.rowSpan = group.length;
    cell.firstElementChild.hidden = !this.data.mayChange;
    const box = cell.querySelector("input");
    box.ariaLabel = `Select ${group[0].inTriplet ? "the triplet of " : ""}${group[0].id}`;
    box.onchange = () => this.select(group, box.checked);
    if (group[0].inTriplet) {
      const label = body.querySelector(".triplet");
      label.textContent = group.length < 3 ? `Triplet, ${group.length} of 3 shown` : "Triplet";
    }
    body.querySelectorAll(".triplet:empty").forEach((label) => label.remove());
    return body;
  }

  rowFor(item) {
    const row = this.part("template").content.firstElementChild.cloneNode(true);
    const fill = (name, text) => Object.assign(row.querySelector(name), { textContent: text });
    Object.assign(fill(".prompt", item.prompt), { href: item.address, dir: direction(item.prompt) });
    fill(".id", item.id);
    fill(".tier", item.tier);
    fill(".category bdi", item.category);
    fill(".status span", item.status).dataset.status = item.status;
    fill(".grade", item.grade);
    fill(".set bdi", item.set);
    if (!item.set) row.querySelector(".set").remove();
    if (!item.seedChanged) row.querySelector(".flag").remove();
    for (const textContent of item.tags) {
      const tag = Object.assign(document.createElement("bdi"), { className: "tag", textContent });
      row.querySelector(".details").append(tag);
    }
    row.onclick = (event) => {
      const forNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
      const copying = !event.target.closest("a") && String(getSelection());
      if (forNewTab || copying || event.target.closest(".tick")) return;
      event.preventDefault();
      this.send({ open: item.id });
    };
    return row;
  }

  showPages() {
    const { page, pageCount } = this.data;
    this.part("nav").hidden = pageCount < 2;
    Object.assign(this.part("nav input"), { value: page, max: pageCount });
    this.part(".pages").textContent = `of ${number(pageCount)}`;
    this.part(".previous").disabled = page === 1;
    this.part(".next").disabled = page === pageCount;
  }

  turnTo(page) {
    const within = Math.min(Math.max(page || 1, 1), this.data.pageCount);
    this.part("nav input").value = within;
    this.send({ page: within });
  }

  reset(all) {
    this.all = all;
    this.marked.clear();
    this.showSelection();
  }

  select(rows, selected) {
    for (const { itemId } of rows) this.marked[selected === this.all ? "delete" : "add"](itemId);
    this.showSelection();
  }

  showSelection() {
    const { groups, total } = this.data;
    const ticks = groups.map((group) => this.marked.has(group[0].itemId) !== this.all);
    this.bodies.forEach((body, place) => {
      body.querySelector("input").checked = ticks[place];
      body.classList.toggle("selected", ticks[place]);
    });
    const checked = ticks.every(Boolean);
    Object.assign(this.part("thead input"), { checked, indeterminate: !checked && ticks.some(Boolean) });
    const count = this.all ? total - this.marked.size : this.marked.size;
    this.part(".count").textContent = count ? `${number(count)} of ${items(total)} selected` : items(total);
    this.part(".all").textContent = `Select all ${number(total)}`;
    this.part(".all").hidden = !this.data.mayChange || count >= total;
    this.part(".none").hidden = !count;
    for (const button of this.actions) button.disabled = !count;
  }

  act(action) {
    this.send({ action, token: this.data.token, all: this.all, ids: [...this.marked] });
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  // Streamlit calls this again when the data changes. The same table goes on, with its ticks.
  parentElement.table ??= new ItemTable(parentElement);
  parentElement.table.show(data, (asked) => setTriggerValue("action", asked));
}
