// The character of a plain key press, or null if it is held, typed into a field or part of a chord.
function pressedKey(event) {
  const typing = event.composedPath()[0].matches?.("input, textarea, select, [contenteditable]");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return null;
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toLowerCase();
  // By position, for other alphabets and for keyboards that give digits only with Shift.
  return /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase() ?? event.key;
}
