"""Votes and polls take turns on one thread of a web process."""

import threading
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

TURN_SECONDS = 0.5


class OneFragmentAtATime:
    """They are short, and threads that fight over the GIL take a third longer each.

    One thread also means one warm connection. A new one has no plans on PostgreSQL, and SQLite's
    forgets its pages whenever another has written. The other threads remain for slow pages, and one
    request that is stuck holds up nobody for long.
    """

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._turn, self._taken_at = threading.Lock(), 0.0

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        is_stuck = self._turn.locked() and time.monotonic() > self._taken_at + TURN_SECONDS
        wants_turn = "HTTP_HX_REQUEST" in environ and not is_stuck
        if not (wants_turn and self._turn.acquire(timeout=TURN_SECONDS)):
            return self._application(environ, start_response)
        try:
            self._taken_at = time.monotonic()
            return self._thread.submit(self._application, environ, start_response).result()
        finally:
            self._turn.release()
