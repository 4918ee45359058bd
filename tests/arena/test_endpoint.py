"""Validation of the decider's URL and API key."""

import pytest

from synapse2d.arena import ArenaError, service_client


@pytest.mark.parametrize(
    ("url", "api_key"),
    [
        ("http://example.invalid/v1", "sk-secret"),
        ("http://127.0.0.1.example.invalid", "sk-secret"),
        ("https://me:sk-secret@example.invalid", None),
        ("https://example.invalid/?key=sk-secret", None),
        ("https://example.invalid", "sk-secret\nX: y"),
        ("https://example.invalid:port", None),
        ("ftp://example.invalid", None),
        ("", None),
    ],
)
def test_invalid_endpoint_is_rejected_without_echoing_secrets(url, api_key):
    with pytest.raises(ArenaError) as error:
        service_client.Endpoint.parse(url, api_key)
    assert "sk-secret" not in str(error.value)


@pytest.mark.parametrize(
    "base_url", ["https://example.invalid/v1", "http://localhost:1/v1", "http://[::1]:1/v1"]
)
@pytest.mark.parametrize("suffix", ["", "/", "/yes-no"])
def test_api_key_is_allowed_for_https_or_loopback(base_url, suffix):
    assert service_client.Endpoint.parse(base_url + suffix, "sk-secret").url == f"{base_url}/yes-no"
