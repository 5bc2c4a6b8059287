import pytest

from cli.publishing import Publishing, read_publishing


@pytest.mark.parametrize(
    ("url", "path", "origin", "base_path"),
    [
        ("", "", "", ""),
        ("", "/", "", ""),
        ("", "demur/", "", "/demur"),
        ("HTTPS://Example.org:443/tools/Demur/", "", "https://example.org", "/tools/Demur"),
        ("http://localhost:8501", "/demur", "http://localhost:8501", "/demur"),
        ("http://[::1]:81/demur", "demur", "http://[::1]:81", "/demur"),
        ("https://bücher.example", "", "https://xn--bcher-kva.example", ""),
    ],
)
def test_an_address_is_written_as_a_browser_writes_it(url, path, origin, base_path):
    assert read_publishing(url, path) == Publishing(origin, base_path)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--public-url=example.org/demur"], "must look like https://"),
        (["--public-url=https://me:hunter2@example.org"], "no user, password"),
        (["--public-url=https://example.org:port"], "must look like https://"),
        (["--public-url=https://a..b"], "must look like https://"),
        (["--public-url=https://example.org/?a=1"], "must look like https://"),
        (["--public-url=https://example.org/a", "--base-path=/b"], "Make them agree"),
        (["--base-path=/a/../b"], "must look like /demur"),
        (["--base-path=/{name}"], "must look like /demur"),
        (["--base-path=https://example.org/demur"], "must look like /demur"),
        (["--base-path=/static"], "uses /static itself"),
        (["--trusted-proxies=10.0.0.5,*"], "holds *, which is no IP address"),
    ],
)
def test_an_unusable_address_is_refused_before_anything_is_made(demur, home, options, said):
    refused = demur("serve", *options)
    assert (refused.code, said in refused.err) == (1, True)
    assert "hunter2" not in refused.err
    assert not home.exists()
