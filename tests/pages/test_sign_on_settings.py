import pytest

from core.errors import InvalidInput
from pages.sign_on.settings import sign_on_secrets

SET = {
    "DEMUR_OIDC_ISSUER": "https://id.example.org/team/",
    "DEMUR_OIDC_CLIENT_ID": "demur",
    "DEMUR_OIDC_CLIENT_SECRET": "made-up",
    "DEMUR_OIDC_COOKIE_SECRET": "c" * 32,
    "DEMUR_HOST": "0.0.0.0",
    "DEMUR_PUBLIC_ORIGIN": "https://example.org",
    "DEMUR_BASE_PATH": "/demur",
}


def secrets_with(monkeypatch, changes):
    for name, value in (SET | changes).items():
        monkeypatch.setenv(name, value)
    return sign_on_secrets()


def test_people_are_sent_back_to_the_public_address(monkeypatch):
    assert sign_on_secrets() == {}
    auth = secrets_with(monkeypatch, {})["auth"]
    assert auth["redirect_uri"] == "https://example.org/demur/oauth2callback"
    assert auth["server_metadata_url"].endswith(".org/team/.well-known/openid-configuration")


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("DEMUR_OIDC_CLIENT_ID", " ", "also needs DEMUR_OIDC_CLIENT_ID"),
        ("DEMUR_OIDC_COOKIE_SECRET", "short", "32 random characters"),
        ("DEMUR_OIDC_ISSUER", "http://id.example.org", "starting https://"),
        ("DEMUR_OIDC_ISSUER", "https://[", "starting https://"),
        ("DEMUR_PUBLIC_ORIGIN", "", "Pass --public-url"),
    ],
)
def test_settings_that_would_be_unsafe_or_useless_are_refused(monkeypatch, name, value, advice):
    with pytest.raises(InvalidInput, match=advice):
        secrets_with(monkeypatch, {name: value})
