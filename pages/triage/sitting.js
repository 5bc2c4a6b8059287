// The candidates that this person has ruled on since the page was opened, and those to come.

const FETCH_WHEN_AHEAD = 4;

class Sitting {
  ruled = [];
  coming = [];
  skipped = [];
  // A place in `ruled`, or its length while the first of `coming` is on screen.
  at = 0;
  left = {};
  // Goes up as a write begins and as it ends, so a count from that time is known to be stale.
  writes = 0;

  constructor({ path, project, person, pool, queue }) {
    this.queue = queue;
    this.call = (name, body) => post(`${path}/${name}`, { project, person, pool, ...body });
  }

  get current() {
    return this.ruled[this.at] ?? this.coming[0];
  }

  get isBack() {
    return this.at < this.ruled.length;
  }

  fetch() {
    this.fetching ??= this.ask().finally(() => (this.fetching = null));
    return this.fetching;
  }

  async ask() {
    const before = this.writes;
    const without = [...this.skipped, ...this.coming.map((card) => card.id)];
    const { cards, left } = await this.call("next", { queue: this.queue, without });
    this.coming.push(...cards);
    if (this.writes === before && before % 2 === 0) this.left = left;
  }

  // Waits only if there is nothing to show.
  async fill() {
    // One that was under way may have missed the candidate that a drop made room for.
    if (!this.current) await this.fetching?.catch(() => {});
    if (!this.current) await this.fetch();
    // If this fails, the next is tried, and the last says why.
    else if (this.coming.length <= FETCH_WHEN_AHEAD) this.fetch().catch(() => {});
  }

  async rule(verdict) {
    const card = this.current;
    this.writes += 1;
    try {
      const { id } = await this.call("rule", { id: card.id, seedFlag: card.seedFlag, replaces: card.replaces, ...verdict });
      Object.assign(card, { replaces: id, verdict });
    } finally {
      this.writes += 1;
    }
    if (!this.isBack) this.ruled.push(this.take());
    this.at += 1;
  }

  skip() {
    if (this.isBack) this.at += 1;
    else if (this.current.isGone) this.take();
    else this.skipped.push(this.coming.shift().id);
  }

  take() {
    this.left[this.queue] = Math.max(0, this.left[this.queue] - 1);
    return this.coming.shift();
  }
}
