"""Refuses every address but loopback, in the tests and in each Python process that they start."""

import sys

ALLOWED_HOSTS = (None, "127.0.0.1", "::1", "localhost")


def reject_remote_hosts(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if (host.decode() if isinstance(host, bytes) else host) not in ALLOWED_HOSTS:
        raise PermissionError(f"the tests may reach only loopback, not {host!r}")


sys.addaudithook(reject_remote_hosts)
