import json
import socketserver
import threading

import pytest

from synapse2d.swarm import open_feed
from synapse2d.swarm.proxy import get_proxy_url
from tests.loopback import Loopback, snapshot

PROXY_URL = "http://127.0.0.1:9"


class SocksHandler(socketserver.StreamRequestHandler):
    """Accepts a SOCKS5 connection to an IPv4 address, then answers the HTTP request itself."""

    def handle(self):
        self.rfile.read(3)
        self.wfile.write(b"\x05\x00")
        self.rfile.read(10)
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(snapshot(3)).encode())


@pytest.mark.parametrize("no_proxy", ["localhost,[::1]", "localhost, fc00::/7"])
def test_ipv6_entry_in_no_proxy_does_not_break_reads(monkeypatch, no_proxy):
    monkeypatch.setenv("no_proxy", no_proxy)
    with Loopback() as service, open_feed(service.url) as feed:
        assert feed.origin.kind == "live"


@pytest.mark.parametrize(("no_proxy", "expected"), [("[::1]", None), ("::1", None), ("fc00::/7", PROXY_URL)])
def test_no_proxy_matches_an_ipv6_host(monkeypatch, no_proxy, expected):
    monkeypatch.setenv("http_proxy", PROXY_URL)
    monkeypatch.setenv("no_proxy", no_proxy)
    assert get_proxy_url("http://[::1]:8000") == expected


def test_socks_proxy_is_used(monkeypatch):
    with socketserver.TCPServer(("127.0.0.1", 0), SocksHandler) as proxy, Loopback() as service:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_address[1]}")
        try:
            with open_feed(service.url) as feed:
                assert len(feed.roster.agents) == 3
        finally:
            proxy.shutdown()
