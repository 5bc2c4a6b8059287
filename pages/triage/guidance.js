// What the desk says when it is asked for help, and when a queue runs out.

const TRIAGE_KEYS = [
  ["K", "Keeps it as it is"],
  ["E", "Edits it. Tab leads on to the reason, Ctrl+Enter saves and keeps it, and Escape cancels"],
  ["D", "Drops it. Then press a reason's number, or type your own and press Enter"],
  ["S or →", "Skips it for now"],
  ["Backspace or ←", "Goes back to your earlier rulings, to change one"],
  ["↑ ↓ Space", "Scroll a long candidate"],
  ["? or H", "Opens and closes this"],
];

function triageHelp(onclose) {
  const dialog = el(
    "dialog",
    { ariaLabel: "Help", onclose },
    el("header", {}, el("h2", {}, "What to keep"), keyButton("?", "Close", () => dialog.close())),
    el("p", {}, "A model wrote each candidate. Keep one if someone in your field could have asked it, it asks what its seed asks, it stays in its tier, and it invents nothing."),
    el("p", {}, "Underlined words differ between the seed and the candidate. You are shown no score and no model's name, so that they cannot sway you."),
    el("h2", {}, "Keys"),
    el("table", {}, TRIAGE_KEYS.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))))),
  );
  return dialog;
}

function whyEmpty({ skipped, left, queue, ruled }, titles) {
  if (skipped.length > 0 && left[queue] > 0) return "Only what you skipped is left.";
  const others = Object.keys(titles).filter((name) => name !== queue && left[name] > 0);
  const offered = others.map((name) => `“${titles[name]}” has ${left[name].toLocaleString("en")}`);
  const next = others.length > 0 ? `You can choose another above: ${offered.join(", ")}.` : "More will come when a lead generates and filters candidates, or draws a sample.";
  return `${ruled.length > 0 ? "This queue is finished." : "Nothing waits in this queue."} ${next}`;
}
