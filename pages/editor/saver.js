// Each change is kept in the browser at once, and forgotten there only when the server has it.

const PAUSE_MS = 400;
const AT_LEAST_EVERY_MS = 2000;
const RETRY_MS = 2000;

const randomHex = () => [...crypto.getRandomValues(new Uint8Array(8))].map((n) => n.toString(16).padStart(2, "0")).join("");

// The saves that have not reached the server, of one person in one project.
class Unsent {
  constructor(scope) {
    this.prefix = `demur-draft:${scope}:`;
  }

  // False where the browser keeps nothing, or is full.
  keep(save) {
    try {
      localStorage.setItem(this.prefix + save.tab, JSON.stringify(save));
      return true;
    } catch {
      return false;
    }
  }

  // Unless its tab has gone on to a later one.
  forget(save) {
    if (this.all().some(({ tab, version }) => tab === save.tab && version <= save.version)) {
      localStorage.removeItem(this.prefix + save.tab);
    }
  }

  all() {
    try {
      const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
      return names.map((name) => JSON.parse(localStorage.getItem(name)));
    } catch {
      return [];
    }
  }
}

// Sends what earlier tabs left behind. Gives the keys that it saved, and any text of the draft
// `key` that the server would not take, which the person has to decide on.
async function sendLeftovers(call, unsent, key) {
  const found = { keys: [], clashing: null };
  for (const save of unsent.all()) {
    try {
      let { draft } = save;
      if (!(await call("save", save)).stamp) {
        if (draft.key === key) found.clashing = save;
        // An edit waits until its item is opened. A new item can simply become a draft of its own.
        if (draft.key === key || draft.base.length) continue;
        draft = { ...draft, key: `new-${randomHex()}`, stamp: "" };
        await call("save", { ...save, draft });
      }
      unsent.forget(save);
      found.keys.push(draft.key);
    } catch {
      // It stays in the browser for the next time.
    }
  }
  return found;
}

class Saver {
  tab = randomHex();
  version = 0;
  sentVersion = 0;
  clash = null;
  // The contents as the server last had them, which tells what this tab has changed.
  earlier = [];
  stopped = false;

  // `listener` has saving(), saved(), failed(error, keptInBrowser) and clashed(clash).
  constructor(call, unsent, draft, listener) {
    Object.assign(this, { call, unsent, draft, listener });
  }

  get save() {
    return { draft: this.draft, earlier: this.earlier, tab: this.tab, version: this.version };
  }

  changed() {
    this.version += 1;
    this.kept = this.unsent.keep(this.save);
    this.listener.saving();
    this.firstUnsentAt ??= Date.now();
    this.flushIn(Math.min(PAUSE_MS, this.firstUnsentAt + AT_LEAST_EVERY_MS - Date.now()));
  }

  flushIn(ms) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), ms);
  }

  // Resolves with whether the server has everything, and nothing is left to decide.
  flush() {
    clearTimeout(this.timer);
    this.firstUnsentAt = null;
    return (this.sending = Promise.resolve(this.sending).then(() => this.send()));
  }

  async send() {
    if (this.sentVersion === this.version) return !this.clash;
    const save = structuredClone(this.save);
    let answer;
    try {
      answer = await this.call("save", save);
    } catch (error) {
      this.listener.failed(error, this.kept);
      if (!this.stopped && error.status !== 400) this.flushIn(RETRY_MS);
      return false;
    }
    this.sentVersion = save.version;
    if (answer.stamp) {
      this.draft.stamp = answer.stamp;
      this.earlier = save.draft.contents;
      if (this.version === save.version) this.unsent.forget(save);
      else this.unsent.keep(this.save);
    }
    // A clash is shown only for the latest text, so that choosing "mine" loses no letter of it.
    if (this.version !== save.version) return answer.clash ? this.send() : false;
    this.clash = answer.clash;
    if (this.clash) this.listener.clashed(this.clash);
    else this.listener.saved();
    return !this.clash;
  }

  // Drops what has not been sent.
  async abandon() {
    clearTimeout(this.timer);
    await this.sending;
    clearTimeout(this.timer);
    this.sentVersion = this.version;
    this.unsent.forget(this.save);
  }
}
