"""The real program in a real pseudo-terminal."""

import os
import sys
import time

import pytest

pexpect = pytest.importorskip("pexpect")
pyte = pytest.importorskip("pyte")

FRACTILE = [sys.executable, "-c", "from tui.cli.main import main; main()"]


class Terminal:
    def __init__(self, *arguments, command=FRACTILE):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        words = [*command, *map(str, arguments)]
        self.child = pexpect.spawn(words[0], words[1:], env={**os.environ, "TERM": "xterm-256color"})
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """End as a dead battery would."""
        self.child.kill(9)
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, seconds=0.01):
        try:
            self.stream.feed(self.child.read_nonblocking(65536, seconds))
        except pexpect.TIMEOUT:
            return False
        return True

    def wait(self, words, seconds=30):
        deadline = time.monotonic() + seconds
        while words not in self.text:
            assert time.monotonic() < deadline, f"{words!r} did not appear on:\n{self.text}"
            self.read()

    def type(self, text):
        self.child.send(text.replace("\n", "\r"))
