export default function ({ data, parentElement }) {
  const status = parentElement.querySelector("p");
  status.textContent = "One moment…";
  fetch(`.${data.path}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ token: data.token }),
  })
    .then((reply) => {
      if (!reply.ok) throw new Error();
      const next = new URL(location.href);
      next.searchParams.delete("invitation");
      next.searchParams.delete("reset");
      history.replaceState(null, "", next);
      location.reload();
    })
    .catch(() => {
      status.textContent = "That did not work. Reload the page and try again.";
    });
}
