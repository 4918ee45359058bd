"""The HTTP client of the yes/no service. Calls run on a background thread, and can be cancelled."""

import asyncio
import ipaddress
import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from typing import Annotated, NamedTuple
from urllib.parse import urlsplit

import msgspec
lazy import httpx

from synapse2d.arena.errors import ArenaError
from synapse2d.arena.policy import Question
from synapse2d.swarm.client import parse_retry_after
from synapse2d.swarm.proxy import get_proxy_url
from synapse2d.swarm.wire_format import decode_or_none

logger = logging.getLogger(__name__)

API_KEY_VARIABLE = "MS_API_KEY"
TIMEOUT_SECONDS = 10.0
_MAX_RESPONSE_BYTES = 256 * 1024  # a full batch needs about 4 kB


class _Prompt(NamedTuple):
    """The field names are the JSON keys of a request."""

    statement: str
    when_true: str
    when_false: str


# The criteria repeat the exact phrases of Scene.text, so that the service only has to match them.
_PROMPTS: frozendict[Question, _Prompt] = frozendict(
    {
        "run": _Prompt(
            statement="It is time for this agent to run away.",
            when_true="a bigger agent is closing in, or is about to catch it",
            when_false="no bigger agent is around, or one keeps its distance",
        ),
        "chase": _Prompt(
            statement="This agent could catch a smaller agent if it gave chase now.",
            when_true="a smaller agent is one dash or a brief pursuit away",
            when_false="no smaller agent is around, or one is a long way off",
        ),
        "boost": _Prompt(
            statement="This is a good moment to boost, for a burst of speed.",
            when_true="a bigger agent is about to catch it, or a smaller agent is one dash away",
            when_false="nobody is around, or everyone keeps their distance or is a long way off",
        ),
    }
)


class _Result(msgspec.Struct):
    probability: Annotated[float, msgspec.Meta(ge=0, le=1)]


class _ResponseBody(msgspec.Struct):
    results: list[_Result]


class _Error(msgspec.Struct):
    code: str


class _ErrorBody(msgspec.Struct):
    error: _Error


@dataclass(frozen=True)
class Endpoint:
    """A service URL that has been validated as safe to receive `api_key`."""

    url: str
    is_loopback: bool
    api_key: str = field(repr=False)

    @classmethod
    def parse(cls, base_url: str, api_key: str | None = None) -> Endpoint:
        """Raises ArenaError, whose message omits `base_url` and `api_key` because either can be secret."""
        base_url = base_url.strip()
        api_key = (api_key or "").strip()
        try:
            parts = urlsplit(base_url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not is_valid or not base_url.isprintable() or " " in base_url:
            raise ArenaError("The decider must be an http:// or https:// URL.")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ArenaError(f"Give the decider's base URL alone; its key belongs in {API_KEY_VARIABLE}.")
        if not (api_key.isascii() and api_key.isprintable()):
            raise ArenaError(f"{API_KEY_VARIABLE} must contain only printable ASCII characters.")
        is_loopback = _is_loopback_host(parts.hostname or "")
        if api_key and parts.scheme == "http" and not is_loopback:
            raise ArenaError(f"{API_KEY_VARIABLE} is sent only over https or to this computer; use https://.")
        path = parts.path.rstrip("/").removesuffix("/yes-no")
        return cls(f"{parts.scheme}://{parts.netloc}{path}/yes-no", is_loopback, api_key)


def _is_loopback_host(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass
class ServiceCall:
    """One batch request. The client's thread writes the result fields, and sets `is_finished` last."""

    question: Question
    texts: Sequence[str]
    sent_time: float | None = None  # when the body was written, after connecting, or the call was aborted
    status: int | None = None  # None unless a complete response arrived
    retry_after_seconds: float | None = None
    error_code: str | None = None  # from the body of an error response
    probabilities: list[float] | None = None  # one per text; None if the call failed
    is_finished: bool = False


class ServiceClient:
    """No method blocks. The thread starts at the first call."""

    def __init__(self, endpoint: Endpoint, clock: Callable[[], float]) -> None:
        self._endpoint = endpoint
        self._clock = clock
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._call_queue: asyncio.Queue[ServiceCall | None] = asyncio.Queue()  # None stops the thread
        self._http_client: httpx.AsyncClient | None = None

    def send_call(self, call: ServiceCall) -> None:
        if self._event_loop is None:
            # The default event loop on Windows replaces the signal wakeup file descriptor, which only the
            # main thread can restore.
            self._event_loop = asyncio.SelectorEventLoop()
            threading.Thread(
                target=self._run_event_loop, args=(self._event_loop,), name="arena-decider", daemon=True
            ).start()
        self._event_loop.call_soon_threadsafe(self._call_queue.put_nowait, call)

    def close(self) -> None:
        """Cancel every call in flight. The client cannot be reused."""
        if self._event_loop is not None:
            self._event_loop.call_soon_threadsafe(self._call_queue.put_nowait, None)
            self._event_loop = None

    def _run_event_loop(self, event_loop: asyncio.AbstractEventLoop) -> None:
        with asyncio.Runner(loop_factory=lambda: event_loop) as runner:
            runner.run(self._dispatch_calls())

    async def _dispatch_calls(self) -> None:
        tasks: set[asyncio.Task[None]] = set()
        while call := await self._call_queue.get():
            task = asyncio.create_task(self._execute_call(call))
            tasks.add(task)
            task.add_done_callback(tasks.discard)
            # A `finally` clause would not run in a task that is cancelled before it starts.
            task.add_done_callback(partial(self._finish_call, call))
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if self._http_client is not None:
            await self._http_client.aclose()

    def _get_http_client(self) -> httpx.AsyncClient:
        if self._http_client is None:
            headers = {"Accept-Encoding": "identity"}  # so that _MAX_RESPONSE_BYTES bounds the decoded size
            if self._endpoint.api_key:
                headers["Authorization"] = f"Bearer {self._endpoint.api_key}"
            # A proxy would send a loopback call, with its key, to another host unencrypted.
            proxy_url = None if self._endpoint.is_loopback else get_proxy_url(self._endpoint.url)
            transport = httpx.AsyncHTTPTransport(proxy=proxy_url)
            self._http_client = httpx.AsyncClient(headers=headers, timeout=None, transport=transport)
        return self._http_client

    async def _execute_call(self, call: ServiceCall) -> None:
        async def handle_trace_event(event_name: str, _: object) -> None:
            if event_name.endswith("send_request_body.complete"):
                call.sent_time = self._clock()

        try:
            payload = {"texts": list(call.texts), **_PROMPTS[call.question]._asdict()}
            async with (
                asyncio.timeout(TIMEOUT_SECONDS),
                self._get_http_client().stream(
                    "POST", self._endpoint.url, json=payload, extensions={"trace": handle_trace_event}
                ) as response,
            ):
                await _read_response(response, call)
        except Exception as error:  # any failure leaves `call.probabilities` None, and the match continues
            logger.debug("The %s call raised %s", call.question, type(error).__name__)

    def _finish_call(self, call: ServiceCall, _: object) -> None:
        if call.sent_time is None:
            call.sent_time = self._clock()
        call.is_finished = True


async def _read_response(response: httpx.Response, call: ServiceCall) -> None:
    if response.status_code != HTTPStatus.OK:
        call.retry_after_seconds = parse_retry_after(response)
        call.status = response.status_code
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > _MAX_RESPONSE_BYTES:
            break
    call.status = response.status_code
    if response.status_code != HTTPStatus.OK:
        error_body = decode_or_none(bytes(body), _ErrorBody)
        call.error_code = error_body.error.code if error_body else None
        return
    results = msgspec.json.decode(body, type=_ResponseBody).results
    # Results are matched to texts only by index, so a batch of another length is discarded.
    if len(results) == len(call.texts):
        call.probabilities = [result.probability for result in results]
