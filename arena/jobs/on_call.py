"""The job worker of an embedded site runs only while there is work, to give its memory back.

The supervisor starts it when a message waits in its folder. With Redis it always runs.
"""

import os
import threading
import time

from celery import signals
from django.conf import settings

from arena.runtime.supervisor import has_messages

# Starting takes a second or two, which someone who is setting up should wait for only once.
LEAVES_AFTER_SECONDS = 60


def folder() -> str:
    """Where its messages wait. Empty with Redis."""
    queues = settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("folder")
    return f"{queues}/jobs" if queues else ""


def has_no_work_waiting() -> bool:
    """Then it is as good as running. If it cannot start, or hangs, its messages pile up."""
    return bool(folder()) and not has_messages(folder())


class Shift:
    """Ends this process once it has run no task for a while."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running = 0
        self._last_busy = time.monotonic()

    def begin(self) -> None:
        signals.task_received.connect(lambda **_: self.note(0), weak=False)
        signals.task_prerun.connect(lambda **_: self.note(+1), weak=False)
        signals.task_postrun.connect(lambda **_: self.note(-1), weak=False)
        threading.Thread(target=self._leave_when_over, daemon=True).start()

    def note(self, more_running: int) -> None:
        with self._lock:
            self._running += more_running
            self._last_busy = time.monotonic()

    def is_over(self) -> bool:
        return not self._running and time.monotonic() - self._last_busy > LEAVES_AFTER_SECONDS

    def _leave_when_over(self) -> None:
        while True:
            time.sleep(1)
            # Celery's own shutdown would let a task begin and wait for it, with no other worker
            # started meanwhile. Here none can begin. A message claimed this instant is sent again.
            with self._lock:
                if self.is_over() and has_no_work_waiting():
                    os._exit(0)
