"""One person's requests to the app's own routes, as the desk and the editor send them."""

import httpx

# The app speaks no TLS, and loading the certificates would take longer than the requests.
_PLAIN = {"trust_env": False, "verify": False}


def answers(url):
    try:
        return httpx.get(f"{url}/_stcore/health", **_PLAIN).is_success
    except httpx.TransportError:
        return False


class AppClient:
    def __init__(self, url, token, person, project):
        self.person_id = person.person_id
        self._whose = {"person": person.person_id, "project": project.id}
        self._http = httpx.Client(base_url=url, timeout=120, **_PLAIN)
        self._token = token

    def post(self, route, **fields):
        if not self._http.cookies:
            self._http.post("/api/cookie", json={"token": self._token}).raise_for_status()
        reply = self._http.post(f"/api/{route}", json=self._whose | fields)
        assert reply.status_code == 200, f"{route} answered {reply.status_code}: {reply.text}"
        return reply.json()

    def hand(self):
        return [each["id"] for each in self.post("desk/next", counted=False, have=[])["responses"]]

    def label(self, response, label, replaces=""):
        usual = {"answers": {}, "ms": 900, "practice": False}
        return self.post("desk/label", response=response, label=label, replaces=replaces, **usual)
