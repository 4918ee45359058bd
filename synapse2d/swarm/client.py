"""The HTTP client of the swarm API, with limits on duration, body size and request rate."""

import ipaddress
import logging
import re
import socket
import threading
import zlib
from collections import deque
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from http import HTTPStatus
from typing import Any, Self

lazy import httpx

from synapse2d import __version__
from synapse2d.swarm.clock import Clock
from synapse2d.swarm.errors import BadRead
from synapse2d.swarm.proxy import get_proxy_url
from synapse2d.swarm.text import plain_text

logger = logging.getLogger(__name__)

_DEFAULT_TIMEOUT_SECONDS = 20.0  # for the whole request; an uncached response has taken 7 s
_MAX_REDIRECT_COUNT = 3
_DEFAULT_RETRY_AFTER_SECONDS = 60.0
_MAX_RETRY_AFTER_SECONDS = 3600.0
_RATE_WINDOW_SECONDS = 60
_SERVICE_REQUESTS_PER_WINDOW = 120
_MAX_STATUS_LENGTH = 44
_MAX_REASON_LENGTH = 120
_GZIP_WINDOW_BITS = zlib.MAX_WBITS | 16
_HEADERS = frozendict({"User-Agent": f"synapse2d/{__version__} (Synapse City)", "Accept-Encoding": "gzip"})


def parse_retry_after(response: httpx.Response) -> float | None:
    """Return Retry-After in seconds, capped at one hour. A date is relative to the response's Date."""
    value = response.headers.get("Retry-After", "").strip()
    try:
        if value.replace(".", "", 1).isdecimal():
            return min(float(value), _MAX_RETRY_AFTER_SECONDS)
        retry_date = parsedate_tz(value)
        response_date = parsedate_tz(response.headers.get("Date", ""))
        if retry_date and response_date:
            delay_seconds = mktime_tz(retry_date) - mktime_tz(response_date)
            return min(max(0.0, delay_seconds), _MAX_RETRY_AFTER_SECONDS)
    except ValueError, OverflowError:
        return None
    return _DEFAULT_RETRY_AFTER_SECONDS if retry_date else None


class ApiClient:
    """A client for one base URL. Threads share it, including its request count and Retry-After state."""

    def __init__(self, api_url: str, clock: Clock) -> None:
        self.api_url = api_url
        self._clock = clock
        self._lock = threading.Lock()
        self._http_client: httpx.Client | None = None
        self._request_times: deque[float] = deque(maxlen=_SERVICE_REQUESTS_PER_WINDOW)
        self._retry_time = clock.now()

    def get_retry_delay(self) -> float:
        """Return the seconds until the service's Retry-After expires, or 0."""
        return max(0.0, self._retry_time - self._clock.now())

    def count_requests_in_last_minute(self) -> int:
        window_start = self._clock.now() - _RATE_WINDOW_SECONDS
        return sum(request_time > window_start for request_time in self._request_times.copy())

    def fetch_body(
        self, path: str, max_bytes: int, timeout_seconds: float = _DEFAULT_TIMEOUT_SECONDS
    ) -> bytes:
        """GET `path` and return its decompressed body, of at most `max_bytes`. Raises BadRead."""
        http_client = self._get_http_client()
        real_timeout_seconds = self._clock.real(timeout_seconds)
        with _RequestDeadline(real_timeout_seconds) as deadline:
            try:
                request = http_client.build_request(
                    "GET",
                    self.api_url + path,
                    timeout=real_timeout_seconds,
                    extensions={"trace": deadline.handle_trace_event},
                )
                body = self._send_following_redirects(http_client, request, max_bytes)
                if not deadline.is_expired:
                    return body
            except (
                httpx.HTTPError,
                httpx.InvalidURL,
                OSError,
                ValueError,
                OverflowError,
                zlib.error,
            ) as error:
                if not deadline.is_expired and not isinstance(error, httpx.TimeoutException):
                    is_connect_error = isinstance(error, httpx.ConnectError)
                    summary = "Cannot connect" if is_connect_error else "The request failed"
                    raise BadRead(f"{summary}: {_describe_error(error)}.") from error
        raise BadRead(f"The request timed out after {timeout_seconds:.0f} s.")

    def _get_http_client(self) -> httpx.Client:
        with self._lock:
            try:
                # Without keep-alive each request has its own connection, which its deadline can shut down.
                limits = httpx.Limits(max_keepalive_connections=0)
                self._http_client = self._http_client or httpx.Client(
                    headers=_HEADERS,
                    transport=httpx.HTTPTransport(limits=limits, proxy=get_proxy_url(self.api_url)),
                )
            except (ImportError, OSError, ValueError, httpx.InvalidURL) as error:
                reason = _describe_error(error)
                raise BadRead(f"The proxy or certificate settings are invalid: {reason}.") from error
            return self._http_client

    def _send_following_redirects(
        self, http_client: httpx.Client, request: httpx.Request, max_bytes: int
    ) -> bytes:
        original_url = request.url
        is_same_origin = True
        for _ in range(1 + _MAX_REDIRECT_COUNT):
            self._request_times.append(self._clock.now())
            response = http_client.send(request, stream=True)
            try:
                if response.status_code == HTTPStatus.OK:
                    return _read_limited_body(response, max_bytes)
                if response.next_request is None:
                    # An error on another route delays polling only if it is the service's rate limit.
                    is_rate_limited = is_same_origin and response.status_code == HTTPStatus.TOO_MANY_REQUESTS
                    if is_rate_limited or original_url.path.endswith("/swarm"):
                        self._apply_retry_after(response)
                    status = f"{response.status_code} {response.reason_phrase}"
                    raise BadRead(f"The server returned HTTP {plain_text(status, _MAX_STATUS_LENGTH)}.")
            finally:
                response.close()
            request = response.next_request
            url = request.url
            is_same_origin = (url.scheme, url.netloc) == (original_url.scheme, original_url.netloc)
            if not is_same_origin and not (url.scheme == "https" and _is_public_host(url.host)):
                raise BadRead("The redirect target is not a public https address.")
        raise BadRead(f"The server redirected more than {_MAX_REDIRECT_COUNT} times.")

    def _apply_retry_after(self, response: httpx.Response) -> None:
        delay_seconds = parse_retry_after(response)
        if delay_seconds is None:
            is_rate_limited = response.status_code == HTTPStatus.TOO_MANY_REQUESTS
            delay_seconds = _DEFAULT_RETRY_AFTER_SECONDS if is_rate_limited else 0.0
        if delay_seconds:
            logger.info("HTTP %d: suspending requests for %.0f s", response.status_code, delay_seconds)
        self._retry_time = max(self._retry_time, self._clock.now() + delay_seconds)


class _RequestDeadline:
    """Shuts down a request's sockets after `seconds`.

    The timeouts of httpx apply to each read, so a server that sends bytes slowly never triggers them.
    """

    def __init__(self, seconds: float) -> None:
        self.is_expired = False
        self._sockets: list[socket.socket] = []
        self._timer = threading.Timer(seconds, self._expire)
        self._timer.daemon = True

    def __enter__(self) -> Self:
        self._timer.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._timer.cancel()
        for connection in self._sockets:
            connection.close()

    def handle_trace_event(self, event_name: str, info: dict[str, Any]) -> None:
        if event_name.endswith("connect_tcp.complete"):
            # The TLS handshake detaches the original socket, so keep a duplicate.
            self._sockets.append(info["return_value"].get_extra_info("socket").dup())
            if self.is_expired:
                self._expire()

    def _expire(self) -> None:
        self.is_expired = True
        for connection in self._sockets:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


def _describe_error(error: Exception) -> str:
    message = re.sub(r"^\[.*?\] | \(.*\)$", "", str(error))  # strips "[Errno 111]" and "(_ssl.c:1006)"
    return plain_text(message, _MAX_REASON_LENGTH).rstrip(".") or "the connection was lost"


def _read_limited_body(response: httpx.Response, max_bytes: int) -> bytes:
    """Decompress incrementally: httpx inflates a whole chunk at once, and a chunk can expand to 64 MB."""
    is_compressed = response.headers.get("Content-Encoding", "").lower() == "gzip"
    decompressor = zlib.decompressobj(_GZIP_WINDOW_BITS)
    body = bytearray()
    for chunk in response.iter_raw():
        body += decompressor.decompress(chunk, max_bytes + 1 - len(body)) if is_compressed else chunk
        if max(len(body), response.num_bytes_downloaded) > max_bytes:
            raise BadRead(f"The response exceeds the size limit of {max_bytes / 2**20:g} MB.")
    return bytes(body)


def _is_public_host(host: str) -> bool:
    addresses = [ipaddress.ip_address(address) for *_, (address, *_) in socket.getaddrinfo(host, None)]
    return all(address.is_global and not address.is_multicast for address in addresses)
