const KEPT = "demur-way-back";

export default function ({ data, setTriggerValue }) {
  const kept = sessionStorage.getItem(KEPT);
  if (data.leaving) {
    sessionStorage.setItem(KEPT, location.href);
  } else if (kept) {
    sessionStorage.removeItem(KEPT);
    location.replace(kept);
    return;
  }
  setTriggerValue("done", true);
}
