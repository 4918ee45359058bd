import base64
import io
import time

import pytest
from PIL import Image

from synapse2d.swarm import BadRead, client, open_feed
from synapse2d.swarm.svg_rasterizer import rasterize_svg
from tests.loopback import ART, WALLET, FastClock, Loopback, snapshot, wait_until
from tests.support.watch_simulation import ManualClock

CYAN = (0x36, 0xE2, 0xFF, 255)
NAME_PATH = "/agents/by-token/1.json"
SVG_PATH = "/agents/by-token/1.svg"


class ShortSleepClock(ManualClock):
    """Short sleeps are 100 times faster; timeouts are unchanged."""

    def real(self, seconds):
        return seconds if seconds > 5 else seconds / 100


@pytest.fixture
def service():
    with Loopback(snapshot(300)) as service:
        yield service


@pytest.fixture
def clock():
    return ShortSleepClock()


@pytest.fixture
def feed(service, clock):
    with open_feed(service.url, clock=clock, poll=10**6) as feed:
        yield feed


def wait_for_details(feed, token_id=1):
    feed.details(token_id)
    feed._clock.time += 1  # the standing is read only after a debounce interval
    wait_until(lambda: not feed.details(token_id).pending)
    return feed.details(token_id)


def make_redirect_handler(target):
    return lambda request: request.send(status=302, headers={"Location": target})


def make_svg(content):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {namespaces} width="100" height="100">{content}</svg>'.encode()


def test_details_are_fetched_on_request(service, feed, clock):
    service.connected = [1]
    assert len(service.requests) == 2
    assert feed.details(1).pending
    details = wait_for_details(feed)
    assert details.name == "Lantern 1"
    assert details.connected is True
    assert details.image.size == (256, 256)
    assert details.image.getcolors() == [(256 * 256, CYAN)]


def test_only_missing_fields_are_fetched_again(service, feed, clock):
    service.routes[SVG_PATH] = lambda request: request.send({"error": "busy"}, 503)
    assert wait_for_details(feed).image is None
    service.routes = {}
    clock.time += 61
    wait_until(lambda: feed.details(1).image)
    assert len(service.times("/agents")) == 3


def test_fields_fail_independently_and_the_name_is_sanitized(service, feed):
    service.routes = {
        NAME_PATH: lambda request: request.send({"name": f"\x07Owl\nof {WALLET}"}),
        SVG_PATH: lambda request: request.send(ART.encode() + b" " * 2**20),
    }
    details = wait_for_details(feed)
    assert details.name == "Owl of 0x…"
    assert details.image is None


def test_unresponsive_route_times_out(service):
    service.routes[NAME_PATH] = lambda request: service.stopped.wait()
    with open_feed(service.url, wait=False, clock=FastClock()) as feed:
        wait_until(lambda: feed.advance(0) and feed.origin.kind == "live")
        assert wait_until(lambda: feed.details(1).image)


def test_rapid_requests_respect_the_rate_limit_and_serve_the_latest_first(service, feed, clock):
    for token_id in range(300):
        feed.details(token_id)
        time.sleep(0.004)
    wait_until(lambda: feed.details(len(service.requests) + 100).pending and len(service.requests) >= 68)
    feed.details(7)
    time.sleep(0.2)
    assert len(service.requests) == 68
    clock.time += 61
    wait_until(lambda: len(service.requests) > 68)
    _, path, _ = service.requests[68]
    assert path.startswith(("/agents/by-token/7.", "/seats/7"))


def test_429_suspends_detail_requests(service, feed, clock):
    service.routes[NAME_PATH] = lambda request: request.send({}, 429, {"Retry-After": 30})
    feed.details(1)
    wait_until(lambda: service.times(NAME_PATH))
    time.sleep(0.2)
    assert not service.times(SVG_PATH)
    clock.time += 31
    assert wait_until(lambda: feed.details(1).image)


def test_same_origin_redirect_is_followed(service, feed):
    service.routes[SVG_PATH] = make_redirect_handler("/agents/by-token/2.svg")
    assert wait_for_details(feed).image


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_redirect_to_a_private_host_is_rejected(service, scheme):
    with Loopback() as private:
        service.routes["/swarm"] = make_redirect_handler(private.url.replace("http", scheme) + "/swarm")
        with pytest.raises(BadRead, match="not a public https address"):
            open_feed(service.url)
        assert not private.requests


def test_redirect_to_a_public_host_requires_https(service, monkeypatch):
    monkeypatch.setattr(client, "_is_public_host", lambda host: True)
    with Loopback() as other_service:
        # The https redirect is followed, and fails because the server has no TLS.
        for scheme, expected_message in ("http", "not a public https"), ("https", "Cannot connect"):
            service.routes["/swarm"] = make_redirect_handler(
                other_service.url.replace("http", scheme) + "/swarm"
            )
            with pytest.raises(BadRead, match=expected_message):
                open_feed(service.url)


def test_svg_loads_embedded_images_but_no_external_resource(service, tmp_path):
    external_path = tmp_path / "external.png"
    Image.new("RGB", (4, 4), "red").save(external_path)
    embedded_png = io.BytesIO()
    Image.new("RGB", (4, 4), CYAN[:3]).save(embedded_png, "PNG")
    nested_svg = base64.b64encode(
        make_svg(f'<image href="{external_path}" width="100" height="100"/>')
    ).decode()
    targets = [
        external_path,
        external_path.as_uri(),
        service.url + SVG_PATH,
        f"data:image/svg+xml;base64,{nested_svg}",
        f"data:image/png;base64,{nested_svg}",
    ]
    content = "".join(
        f'<image {name}="{target}" width="100" height="100"/>'
        for name in ("href", "xlink:href")
        for target in targets
    )
    content += f'<filter id="f"><feImage href="{external_path}"/></filter>'
    content += '<rect width="99" height="99" filter="url(#f)"/>'
    embedded = f"data:image/png;base64,{base64.b64encode(embedded_png.getvalue()).decode()}"
    image = rasterize_svg(make_svg(f'<image href="{embedded}" width="100" height="100"/>{content}'))
    assert image.getpixel((128, 128)) == CYAN
    assert not service.requests


def test_svg_text_is_drawn_with_wallets_redacted():
    redacted_svg, wallet_svg = (
        make_svg(f'<text y="50" font-family="Nowhere">{text}</text>') for text in ("0x…", WALLET)
    )
    image = rasterize_svg(wallet_svg)
    assert image.getbbox()
    assert image == rasterize_svg(redacted_svg)


def test_invalid_or_slow_svg_is_rejected():
    noise = '<filter id="f"><feTurbulence baseFrequency="9" numOctaves="999999"/></filter>'
    for body in (b"<html>", make_svg(noise + '<rect width="99" height="99" filter="url(#f)"/>' * 999)):
        with pytest.raises(BadRead, match="cannot be rasterized"):
            rasterize_svg(body, timeout_seconds=0.5)
