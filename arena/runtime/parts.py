"""The processes that `arena serve` starts: `python -m arena.runtime.parts PART [ARGUMENT...]`."""

import os
import resource
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable

GRACE_SECONDS = 4
# For each web process. macOS allows no more.
MOST_OPEN_FILES = 10_240
FILES_BESIDE_CONNECTIONS = 128


def web(host: str, port: str, processes: str) -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "arena.wsgi:application",
        address=host,
        port=int(port),
        interface=Interfaces.WSGI,
        workers=int(processes),
        respawn_failed_workers=True,
        blocking_threads=8,
        # The longest that it allows. A new thread must connect, and PostgreSQL plan afresh for it.
        blocking_threads_idle_timeout=600,
        # It counts idle connections too, and every open page keeps one alive.
        backpressure=_allow_many_open_files() - FILES_BESIDE_CONNECTIONS,
        log_level=LogLevels.error,
        workers_kill_timeout=GRACE_SECONDS - 2,
    ).serve()


def _allow_many_open_files() -> int:
    """Returns how many. A process often starts with a limit of 1,024, which it may raise."""
    _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = MOST_OPEN_FILES if ceiling == resource.RLIM_INFINITY else min(ceiling, MOST_OPEN_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, ceiling))
    return most


def ratings_worker(*options: str) -> None:
    import scipy.special  # noqa: F401  # now, and not while the first vote waits for its refit

    if os.environ.get("DJANGO_SETTINGS_MODULE") == "arena.settings":
        os.environ["DJANGO_SETTINGS_MODULE"] = "arena.runtime.ratings_worker_settings"
    _work(*options)


def ratings_worker_and_scheduler(*options: str) -> None:
    """The scheduler needs the same code, so as a thread here it takes next to no memory."""
    _when_ready(lambda: threading.Thread(target=_schedule, daemon=True).start())
    ratings_worker(*options)


def job_worker(*options: str) -> None:
    from arena.jobs import on_call

    if on_call.folder():
        _when_ready(on_call.Shift().begin)
    _work(*options)


def scheduler() -> None:
    import django

    django.setup()
    _schedule()


def _schedule() -> None:
    from arena.jobs import scheduler

    scheduler.run()


def _work(*options: str) -> None:
    from celery.exceptions import SecurityWarning

    from arena.celery import app

    # Celery warns about root because of pickled messages. Ours are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    # On a busy machine it is better that the board lags than that voting does.
    _when_ready(lambda: os.nice(5))
    app.start(
        ["--quiet", "worker", "--pool=threads", "--without-mingle", "--without-gossip", *options]
    )


def _when_ready(action: Callable[[], object]) -> None:
    from celery.signals import worker_ready

    worker_ready.connect(lambda **_: action(), weak=False)


def stop_with_supervisor() -> None:
    """The supervisor holds our standard input open, so its end shows even after kill -9."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os.killpg(0, signal.SIGKILL)


PARTS: dict[str, Callable[..., None]] = {
    "web": web,
    "ratings": ratings_worker,
    "ratings+scheduler": ratings_worker_and_scheduler,
    "jobs": job_worker,
    "scheduler": scheduler,
}

if __name__ == "__main__":
    threading.Thread(target=stop_with_supervisor, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # httpx does without its own command line if that cannot be imported, which saves megabytes.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    PARTS[sys.argv[1]](*sys.argv[2:])
