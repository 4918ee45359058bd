"""A fake swarm API on 127.0.0.1, with fault injection. docs/swarm-data.md releases its public names.

with Loopback() as service, open_feed(service.url, wait=False, clock=FastClock()) as feed:
    wait_until(lambda: feed.advance(0))
    service.fault = "captive portal"  # any key of FAULTS; None restores normal responses
    wait_until(lambda: feed.origin.notice)
"""

import gzip
import json
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from synapse2d.swarm import Clock, iso_time

AT = 1_800_000_000_000
WALLET = "0x" + "a1b2c3d4e5" * 4
DEVICE_KEY = "d4e5f6a7" * 8
JOB = "0f0e0d0c-1111-4222-8333-444455556666"
ART = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 900">'
    '<rect width="900" height="900" fill="red"/>'
    '<rect x="176" y="188" width="548" height="548" fill="#36e2ff"/></svg>'
)


def seat(token, **fields):
    """Return the JSON of seat `token`, with agentId 50000 + token, last active two hours before AT."""
    counts = {"attempts": 20 + token, "accepted": 10 + token, "rejected": 1, "failed": 1, "pending": 8}
    status = {"queued": 0, "last": iso_time(AT - 7_200_000), "working": False}
    return {"tokenId": token, "agentId": str(50_000 + token)} | counts | status | fields


def node(token, state, at=AT, **fields):
    """Return the JSON of a node event: a step of JOB, in `state`, on seat `token`."""
    step = {"jobId": JOB, "step": "build_website", "role": "implement", "objective": "Build", "reason": None}
    return {"kind": "node", "at": iso_time(at), "tokenId": token, "state": state} | step | fields


def snapshot(seats=12, **fields):
    """Return a /swarm response. `seats` is a list of seats, or their count. WALLET owns seats 1 and 3."""
    seats = [seat(token_id) for token_id in range(seats)] if isinstance(seats, int) else seats
    health = {"agentsOnline": 9, "workingNow": 0, "acceptedLastDay": 2500, "seatsEnrolled": len(seats)}
    return {
        "at": AT,
        "health": {"reachable": True} | health,
        "seats": {str(seat_json["tokenId"]): seat_json for seat_json in seats},
        "events": [],
        "owners": [None, WALLET, None, WALLET],
    } | fields


class FastClock(Clock):
    """Runs at `rate` times real time: at 40, the poll interval is 0.75 s and the timeout is 0.5 s."""

    def __init__(self, rate=40):
        self.rate = rate

    def now(self):
        return time.monotonic() * self.rate

    def real(self, seconds):
        return seconds / self.rate


def wait_until(condition, timeout_seconds=30, interval_seconds=0.005, on_poll=lambda: None):
    """Return the first truthy result of `condition()`. `on_poll` is called after each other result."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"The condition was still false after {timeout_seconds} s."
        on_poll()
        time.sleep(interval_seconds)
    return result


def until(condition, seconds=30):
    """The released name of `wait_until`."""
    return wait_until(condition, seconds)


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        service = self.server.service
        path = urlsplit(self.path).path
        service.requests.append((time.monotonic(), self.path, self.headers))
        fault = FAULTS.get(service.fault) if path == "/swarm" else None
        with suppress(OSError):  # the client disconnected
            (fault or service.routes.get(path) or Request.usual)(self)

    def usual(self):
        """Send the route's default response."""
        service = self.server.service
        path = urlsplit(self.path).path
        token_id = "".join(filter(str.isdigit, path))
        if path == "/swarm":
            service.swarm["at"] += service.step
            self.send(service.swarm)
        elif path == "/workers":
            self.send({"workers": [service.build_worker(seat_id) for seat_id in service.connected]})
        elif path == f"/seats/{token_id}/standing":
            self.send(service.build_standing(int(token_id)))
        elif path == f"/seats/{token_id}":
            self.send(service.build_seat_record(int(token_id), parse_qs(urlsplit(self.path).query)))
        elif path.startswith("/jobs/") and path.endswith("/submissions"):
            self.send({"submissions": service.submissions.get(path.split("/")[2], [])})
        elif path.startswith("/jobs/") and (job := service.jobs.get(path.removeprefix("/jobs/"))):
            self.send({"paidBy": WALLET} | job)
        elif path == "/steps/hourly":
            self.send({"until": iso_time(service.swarm["at"]), "hours": 24, "accepted": service.hourly_steps})
        elif path == f"/agents/by-token/{token_id}.json":
            self.send({"name": f"Lantern {token_id}"})
        elif path == f"/agents/by-token/{token_id}.svg":
            self.send(ART.encode())
        else:
            self.send({"error": "not_found"}, 404)

    def send(self, body=b"", status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response_only(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def altered(self, **fields):
        """Send a newer snapshot with `fields`. It has one seat, so a test can detect that it was accepted."""
        self.send(snapshot(1, at=self.server.service.swarm["at"] + 1) | fields)

    def drip(self, start):
        """Send the bytes `start`, then one byte every 50 ms until the server stops."""
        self.wfile.write(start)
        while not self.server.service.stopped.wait(0.05):
            self.wfile.write(b" ")

    def log_message(self, *arguments):
        pass


def dated_429(request):
    """Send a 429 whose Retry-After is a date, from a server whose clock is years from the system's."""
    dates = {"Date": formatdate(1e9, usegmt=True), "Retry-After": formatdate(1e9 + 45, usegmt=True)}
    request.send({"error": "rate_limited"}, 429, dates)


ZEROS = {"agentsOnline": 0, "workingNow": 0, "acceptedLastDay": 0, "seatsEnrolled": 0}
FAULTS = {
    "refusal": None,  # the port is closed
    "hang": lambda request: request.server.service.stopped.wait(),
    "dripping body": lambda request: request.drip(b"HTTP/1.0 200 OK\r\n\r\n{"),
    "dripping headers": lambda request: request.drip(b"HTTP/1.0 200 OK\r\nServer: slow"),
    "cut off": lambda request: request.send(b'{"at": 1', headers={"Content-Length": 5000}),
    "429 seconds": lambda request: request.send({"error": "rate_limited"}, 429, {"Retry-After": 45}),
    "429 date": dated_429,
    "500": lambda request: request.send({"error": "internal"}, 500),
    "503": lambda request: request.send({"error": "provider_down"}, 503),
    "captive portal": lambda request: request.send(b"<!doctype html><title>Sign in to the Wi-Fi</title>"),
    "redirect loop": lambda request: request.send(status=302, headers={"Location": "/swarm"}),
    "unreachable": lambda request: request.altered(health={"reachable": False, "agentsOnline": 9}),
    "all zeros": lambda request: request.altered(health={"reachable": True} | ZEROS),
    "no seats": lambda request: request.altered(seats={}),
    "older snapshot": lambda request: request.altered(at=AT - 600_000),
    "too many seats": lambda request: request.altered(
        seats={str(token_id): {} for token_id in range(20_001)}
    ),
    "gzip bomb": lambda request: request.send(
        gzip.compress(bytes(17 * 2**20), 1), headers={"Content-Encoding": "gzip"}
    ),
}


class Loopback:
    """A test may assign `swarm`, `connected`, `routes` (path -> Request handler) or `fault` at any time.

    A seat in `connected` is healthy until `add_result` or `standings` changes it.
    """

    def __init__(self, swarm=None):
        self.swarm = swarm or snapshot()
        self.step = 1000  # milliseconds added to `at` by each default /swarm response
        self.connected = []
        self.standings = {}  # token ID -> block name -> overrides, such as {"presence": {"stale": True}}
        self.work = {}  # token ID -> rows, newest first
        self.submissions = {}  # job ID -> rows
        self.collaborators = {}  # token ID -> collaborator's token ID -> shared job count
        self.jobs = {}  # job ID -> response
        self.hourly_steps = [100 + 10 * hour for hour in range(24)]
        self.routes = {}
        self.requests = []  # (time.monotonic(), path, headers)
        self.stopped = threading.Event()
        self._fault = None
        self._port = 0
        self._server = None
        self.fault = None
        self.url = f"http://127.0.0.1:{self._port}"

    @property
    def fault(self):
        return self._fault

    @fault.setter
    def fault(self, name):
        assert name is None or name in FAULTS
        self._fault = name
        if name == "refusal" and self._server:
            self._server.shutdown()
            self._server.server_close()
            self._server = None
        elif name != "refusal" and not self._server:
            self._server = ThreadingHTTPServer(("127.0.0.1", self._port), Request)
            self._server.service = self
            self._port = self._server.server_port
            threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def add_result(self, token_id, status, reason=None):
        """Add a submission to every route. The third "failed" in a row pauses the seat for 15 minutes."""
        timestamp = iso_time(self.swarm["at"])
        rows = self.work.get(token_id, [])
        job_id = f"job-{token_id}-{len(rows)}"
        step = {"jobId": job_id, "nodeKey": "build_website", "role": "implement", "objective": "Build"}
        verdict = {"rejectionCode": reason} if status == "rejected" else None
        submission = {"hash": f"hash-{job_id}", "deviceKey": DEVICE_KEY, "verdict": verdict}
        self.submissions[job_id] = [submission | {"failureReason": reason if status == "failed" else None}]
        row = step | {"submissionHash": submission["hash"], "status": status, "submittedAt": timestamp}
        self.work[token_id] = [row, *rows]
        breaker = self.standings.setdefault(token_id, {}).setdefault("standing", {})
        if status == "failed":
            failure_count = breaker.get("consecutiveFailures", 0) + 1
            paused_until = iso_time(self.swarm["at"] + 900_000) if failure_count >= 3 else None
            breaker.update(
                consecutiveFailures=failure_count, lastFailedAt=timestamp, pausedUntil=paused_until
            )
        elif status == "accepted":
            breaker.update(consecutiveFailures=0, pausedUntil=None)
        seat_json = self.swarm["seats"][str(token_id)]
        seat_json.update({status: seat_json[status] + 1}, attempts=seat_json["attempts"] + 1, last=timestamp)

    def build_standing(self, token_id):
        timestamp = iso_time(self.swarm["at"])
        overrides = self.standings.get(token_id, {})
        runtime = {"id": "codex", "version": "codex-cli 1.2.3", "premiumModel": {"model": "test-model"}}
        presence = {"connected": True, "acceptingWork": True, "stale": False, "lastHeartbeatAt": timestamp}
        presence |= {"daemonVersion": "0.1.0+test", "runtimes": [runtime]} | overrides.get("presence", {})
        return {
            "at": timestamp,
            "deviceKey": DEVICE_KEY,
            "enrollment": {"lastSeenAt": iso_time(AT - 7_200_000)},
            "presence": presence if token_id in self.connected else None,
            "standing": {"consecutiveFailures": 0, "pausedUntil": None} | overrides.get("standing", {}),
            "contract": overrides.get("contract"),
        }

    def build_worker(self, token_id):
        breaker = self.standings.get(token_id, {}).get("standing", {})
        pause = {
            "until": breaker.get("pausedUntil"),
            "consecutiveFailures": breaker.get("consecutiveFailures"),
        }
        worker = {"deviceKey": DEVICE_KEY, "seat": {"tokenId": str(token_id)}}
        return worker | {"paused": pause if pause["until"] else None}

    def build_seat_record(self, token_id, query):
        work_count, collaborator_count = (
            int(query.get(name, [1000])[0]) for name in ("work", "collaborators")
        )
        counts = self.collaborators.get(token_id, {})
        collaborators = [
            {"tokenId": str(other_id), "sharedJobs": count} for other_id, count in counts.items()
        ]
        work = self.work.get(token_id, [])
        return {
            "owner": WALLET,
            "work": work[:work_count],
            "collaborators": collaborators[:collaborator_count],
        }

    def times(self, path):
        """Return the arrival time of each request whose path starts with `path`."""
        return [timestamp for timestamp, request_path, _ in self.requests if request_path.startswith(path)]

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.stopped.set()
        self.fault = "refusal"
