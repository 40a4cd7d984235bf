"""Keeps a set of processes running, and stops them all together.

It lives as long as the site does, so it imports nothing large: `hand_over` replaces the
process that has loaded Django to prepare the start with one that runs this module alone.
"""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from arena.runtime.parts import GRACE_SECONDS

# A process that dies as it starts is retried at this pace rather than in a tight loop.
MIN_SECONDS_BETWEEN_STARTS = 3
# Not an argument, which anyone can read: the greeting may hold the first admin's link.
PLAN_VARIABLE = "_ARENA_SUPERVISOR_PLAN"
# -P: a folder named `arena` or `votes` where the user stands must not shadow ours.
RUN_MODULE = [sys.executable, "-P", "-m"]


class Part(NamedTuple):
    name: str
    arguments: Sequence[str]
    called_by: str = ""
    """A queue's folder. The part is then started when a message waits there, and may leave."""


class Child:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.process: subprocess.Popen[bytes] | None = None
        self.started = 0.0

    def tend(self) -> None:
        if self.process is None:
            if not self.part.called_by or has_messages(self.part.called_by):
                self._start()
        elif self.process.poll() is None:
            pass
        elif self.part.called_by and self.process.returncode == 0:
            self.kill()  # It had nothing to do.
        elif time.monotonic() - self.started > MIN_SECONDS_BETWEEN_STARTS:
            print(f"The {self.part.name} stopped. Starting it again.", file=sys.stderr)
            self.kill()
            self._start()

    def _start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            [*RUN_MODULE, "arena.runtime.parts", *self.part.arguments],
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            process_group=0,
        )

    def kill(self) -> None:
        """End the whole process group: the web server has children of its own."""
        if self.process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.communicate()
            self.process = None


class Supervisor:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.children = [Child(part) for part in parts]
        self.stopping = False

    def __enter__(self) -> "Supervisor":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, self._ask_to_stop)
        return self

    def _ask_to_stop(self, *_: object) -> None:
        self.stopping = True

    def tend(self) -> bool:
        """Start what should be running, and wait a moment. False once it is time to stop."""
        if not self.stopping:
            for child in self.children:
                child.tend()
            time.sleep(0.2)
        return not self.stopping

    def __exit__(self, *_: object) -> None:
        # A job that outlasts the grace period resumes at the next start, when its lease ends.
        deadline = time.monotonic() + GRACE_SECONDS
        running = [child.process for child in self.children if child.process]
        for process in running:
            process.terminate()
        for process in running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
        for child in self.children:
            child.kill()


def has_messages(queue_folder: str) -> bool:
    """Of the broker in `arena.jobs.broker`, which makes the folder with its first message."""
    try:
        with os.scandir(queue_folder) as files:
            return any(each.name.endswith(".message") for each in files)
    except OSError:
        return False


def hand_over(
    parts: Sequence[Part], greeting: str, web_address: tuple[str, int] | None = None
) -> NoReturn:
    """Become the supervisor. It prints the greeting once the web server, if any, answers."""
    plan = json.dumps([parts, greeting, web_address])
    sys.stdout.flush()
    sys.stderr.flush()
    # The arguments go along only so that a list of processes still shows `arena serve`.
    command = [*RUN_MODULE, "arena.runtime.supervisor", *sys.argv]
    os.execve(sys.executable, command, {**os.environ, PLAN_VARIABLE: plan})


def _answers(host: str, port: int) -> bool:
    try:
        with socket.create_connection((host, port), timeout=1) as link:
            link.sendall(b"HEAD /healthz HTTP/1.0\r\n\r\n")
            return link.recv(64).startswith(b"HTTP/")
    except OSError:
        return False


def main() -> None:
    parts, greeting, web_address = json.loads(os.environ.pop(PLAN_VARIABLE))
    with Supervisor([Part(*each) for each in parts]) as supervisor:
        while supervisor.tend() and web_address and not _answers(*web_address):
            pass
        if not supervisor.stopping:
            sys.stdout.buffer.write(f"{greeting}\n".encode(errors="surrogateescape"))
            sys.stdout.flush()
        while supervisor.tend():
            pass


if __name__ == "__main__":
    main()
