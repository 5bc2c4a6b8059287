// Leases are renewed while the person is at the desk, and given up when their last tab leaves it.

// A browser lets a hidden tab's timers run once a minute.
const TAB_SILENT_MS = 90000;

class OpenTabs {
  constructor({ project, person }) {
    this.prefix = `demur-desk-${project}-${person}-`;
    this.own = this.prefix + Math.random();
    this.beat();
  }

  beat() {
    localStorage.setItem(this.own, Date.now());
  }

  // Says whether it was the last.
  leave() {
    const desks = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const gone = desks.filter((key) => key === this.own || Date.now() - localStorage.getItem(key) > TAB_SILENT_MS);
    for (const key of gone) localStorage.removeItem(key);
    return gone.length === desks.length;
  }
}

function keepLeases(desk) {
  const tabs = new OpenTabs(desk.data);
  const send = (name, body) => desk.call(name, body, { keepalive: true }).catch(() => {});
  const leave = () => {
    if (desk.remarks.unsaved) send("note", { response: desk.remarks.response.id, ...desk.remarks.unsaved });
    if (tabs.leave()) send("release", { responses: desk.hand.coming.map((each) => each.id) });
  };
  let activeAt = Date.now();
  const listening = new AbortController();
  const on = (name, act) => addEventListener(name, act, { signal: listening.signal, capture: true, passive: true });
  for (const name of ["keydown", "pointerdown", "pointermove", "wheel"]) on(name, () => (activeAt = Date.now()));
  on("pagehide", leave);
  // Another tab may have labelled, or opted out, in the meantime.
  const catchUp = () => document.hidden || desk.busy || !desk.element.isConnected || desk.refresh();
  on("visibilitychange", catchUp);
  on("focus", (event) => event.target === window && catchUp());
  const timer = setInterval(() => {
    if (!desk.element.isConnected) {
      clearInterval(timer);
      listening.abort();
      return leave();
    }
    tabs.beat();
    // A hidden tab takes on nothing new.
    if (!desk.busy && (desk.hand.current || !document.hidden) && desk.hand.isDue(activeAt)) desk.refresh();
  }, 500);
}
