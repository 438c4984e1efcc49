"""Notices every attempt to reach a network, through Python's audit events."""

import contextlib
import socket
import sys

_LOOK_UPS = ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo")
_watchers = []


def _audit(event, arguments):
    if not _watchers:
        return
    makes_socket = event == "socket.__new__" and arguments[1] in (socket.AF_INET, socket.AF_INET6)
    if event in (*_LOOK_UPS, "urllib.Request", "webbrowser.open") or (makes_socket and not _for_asyncio()):
        _watchers[-1].append(event)
        raise PermissionError(f"{event} is not allowed")


def _for_asyncio():
    """On Windows an event loop wakes itself through a pair of local sockets."""
    frame = sys._getframe()
    while frame and "socketpair" not in frame.f_code.co_name:
        frame = frame.f_back
    return frame is not None


sys.addaudithook(_audit)


@contextlib.contextmanager
def offline():
    """Stops each attempt, and fails at the end even if the program swallowed the error."""
    _watchers.append(attempts := [])
    try:
        yield
    finally:
        _watchers.pop()
        assert attempts == [], f"The network was used: {attempts}"
