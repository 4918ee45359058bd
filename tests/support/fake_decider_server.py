"""A fake yes/no service on 127.0.0.1, whose responses a test can script, delay or corrupt."""

import json
import select
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

POLL_INTERVAL_SECONDS = 0.005
KEYWORDS_BY_QUESTION = frozendict(
    run=("closing in", "about to catch"),
    chase=("one dash", "brief pursuit"),
    boost=("about to catch", "one dash"),
)


def make_response_body(probabilities):
    return {"results": [{"statement": "", "answer": False, "probability": value} for value in probabilities]}


def respond_by_keyword(call):
    keywords = KEYWORDS_BY_QUESTION[call.question]
    return make_response_body(
        0.9 if any(keyword in text for keyword in keywords) else 0.2 for text in call.texts
    )


def make_constant_responder(**probabilities):
    return lambda call: make_response_body([probabilities.get(call.question, 0.0)] * len(call.texts))


class CallHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        service = self.server.service
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.texts = self.body["texts"]
        statement = self.body["statement"]
        self.question = "boost" if "burst" in statement else "chase" if "smaller" in statement else "run"
        self.is_held = self.question in service.held_questions
        self.is_aborted = False
        service.calls.append(self)
        with suppress(OSError):
            while self.is_held and not self.is_aborted:
                readable_sockets, _, _ = select.select([self.connection], [], [], POLL_INTERVAL_SECONDS)
                self.is_aborted = bool(readable_sockets)
            if not self.is_aborted:
                self._write_response(service.responder(self))

    def _write_response(self, response):
        """`response` is a body, (status, headers), (status, headers, body), or None to disconnect."""
        if response is None:
            return
        if isinstance(response, tuple):
            status, headers, *bodies = response
            body = json.dumps(bodies[0] if bodies else {}).encode()
        else:
            status, headers = 200, {}
            body = response if isinstance(response, bytes) else json.dumps(response).encode()
        self.send_response_only(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


class FakeDeciderServer:
    """A call for one of `held_questions` blocks until its `is_held` is cleared or the client disconnects."""

    def __init__(self, responder=respond_by_keyword, held_questions=()):
        self.responder = responder
        self.held_questions = set(held_questions)
        self.calls = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), CallHandler)
        self._server.service = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1/decision-machine-1"
        threading.Thread(
            target=self._server.serve_forever, args=(POLL_INTERVAL_SECONDS,), daemon=True
        ).start()

    def get_calls(self, question):
        return [call for call in self.calls if call.question == question]

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        for call in self.calls:
            call.is_held = False
        self._server.shutdown()
        self._server.server_close()
