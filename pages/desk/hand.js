// The responses that are this person's: those met since the page was opened, and those to come.

const FETCH_WHEN_AHEAD = 4;
const RENEW_MS = 60000;
const POLL_MS = 5000;
// After this long with no key or touch, the leases are left to run out.
const AWAY_MS = 10 * 60000;

class Hand {
  met = [];
  coming = [];
  // A place in `met`, or its length while the first of `coming` is on screen.
  at = 0;
  progress = { labelled: 0, left: 0, skipped: 0, with_others: 0 };
  practice = 0;
  // Goes up as a write begins and as it ends, so a reply from that time is known to be stale.
  writes = 0;
  fetchedAt = 0;

  constructor(call) {
    this.call = call;
  }

  get current() {
    return this.met[this.at] ?? this.coming[0];
  }

  get isBack() {
    return this.at < this.met.length;
  }

  // Asking also renews the leases.
  fetch(counted = false) {
    this.fetching ??= this.ask(counted).finally(() => (this.fetching = null));
    return this.fetching;
  }

  async ask(counted) {
    const have = new Map(this.coming.map((each) => [each.id, each]));
    const before = this.writes;
    const reply = await this.call("next", { counted: counted || !this.isCounted, have: [...have.keys()] });
    const stale = this.writes !== before || before % 2 === 1;
    this.declined ??= reply.declined;
    // The person has opted out elsewhere, so what was fetched before may be unfit to show.
    this.isOutdated ||= reply.declined !== this.declined;
    // What is on screen stays there, whatever has become of it.
    const kept = this.coming.slice(0, 1);
    const offered = reply.responses.map((each) => have.get(each.id) ?? { ...each, practice: reply.practice > 0 });
    const fresh = offered.filter((each) => each.id !== kept[0]?.id && !(stale && each.done));
    this.coming = [...kept, ...fresh];
    this.exhausted = !stale && offered.length === 0;
    this.fetchedAt = Date.now();
    if (stale) return;
    this.practice = reply.practice;
    if (reply.progress) Object.assign(this, { progress: reply.progress, isCounted: true });
  }

  async fill() {
    this.exhausted = false;
    while (!this.current && !this.exhausted) await this.fetch(true);
  }

  get isLow() {
    return this.coming.length <= FETCH_WHEN_AHEAD;
  }

  isDue(activeAt) {
    const wait = this.coming.length ? RENEW_MS : POLL_MS;
    return Date.now() - activeAt < AWAY_MS && Date.now() - this.fetchedAt > wait;
  }

  async write(name, body) {
    this.writes += 1;
    try {
      return await this.call(name, body);
    } finally {
      this.writes += 1;
    }
  }

  // `kept` if Back should lead to it.
  advance(kept) {
    if (this.isBack) return (this.at += 1);
    const response = this.coming.shift();
    response.done = true;
    if (response.practice) this.practice -= 1;
    else this.progress.left = Math.max(0, this.progress.left - 1);
    if (kept && !response.practice) this.at = this.met.push(response);
  }
}
