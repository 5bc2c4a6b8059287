const GIVE_UP_MS = 20000;

// A failure has the reply's `status`, or none if the server was not reached.
async function post(path, body, options = {}) {
  let reply;
  try {
    // Relative to the page, since the app may be served under a base path.
    reply = await fetch(`.${path}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body, (_, value) => (typeof value === "string" ? wellFormed(value) : value)),
      signal: AbortSignal.timeout(GIVE_UP_MS),
      ...options,
    });
  } catch {
    throw new Error("The server did not answer. Check the connection, then try again.");
  }
  const result = await reply.json().catch(() => null);
  if (reply.ok && result) return result;
  throw Object.assign(new Error(result?.error ?? "The server met a fault. Try again."), { status: reply.status });
}

// Half an emoji has no UTF-8 form.
const wellFormed = (text) => text.toWellFormed?.() ?? text;
