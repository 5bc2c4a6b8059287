const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const PACE_OVER = 30;
// Longer is a break.
const LONGEST_LOOK_MS = 120000;

function timeLeft(looks, left) {
  if (looks.length < 3 || !left) return "";
  const recent = looks.slice(-PACE_OVER).map((ms) => Math.min(ms, LONGEST_LOOK_MS));
  const minutes = Math.round((left * recent.reduce((a, b) => a + b)) / recent.length / 60000);
  if (minutes < 1) return "under a minute left";
  return `about ${minutes < 90 ? counted(minutes, "minute") : counted(Math.round(minutes / 60), "hour")} left`;
}

const OTHER_PROJECTS = " Other projects, in the sidebar, may have more for you.";

function whyEmpty({ labelled, skipped, with_others, unassigned }, declined) {
  if (unassigned) return "You are in no open batch. Responses appear here when a lead adds you to one.";
  const skips = skipped ? ` You skipped ${counted(skipped, "response")}.` : "";
  if (with_others) {
    return (
      `Others are working on the last ${counted(with_others, "response")}. ` +
      `Any that they leave will appear here within a few minutes, so keep this page open or come back.${skips}`
    );
  }
  const choice = declined ? " Sensitive prompts are left out, as you chose." : "";
  if (!labelled && !skipped) return `Nothing waits for you. Responses appear here when a lead has some for you.${choice}`;
  return `${skipped ? "Nothing else waits for you." : "You have labelled every response that is yours."}${skips}${choice}`;
}

const deskKeys = ({ questions }) => [
  ["1, 2, 3…", "Gives that label, and shows the next response"],
  ...(questions.length ? [["Y, N, U", "Answers a question that follows the label. Write any note before the label"]] : []),
  ["Backspace", "Goes back, to change a label. → goes forward again"],
  ["S", "Skips it. Someone else gets it"],
  ["F", "Flags it for a lead. Then label it or skip it"],
  ["N", "Adds a note for a lead. Enter or Escape saves it"],
  ["M", "Switches between the raw text and a formatted view"],
  ["↑ ↓ Space", "Scroll a long response"],
  ["? or H", "Opens and closes this"],
];
