"""The two ways to run the site, and what to say of the times measured on them."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.site.empty_database import create_tables
from testbed.crowd import Voter, Watcher, acknowledged
from testbed.installation import Installation
from testbed.servers import Postgres, Redis, eventually
from testbed.trials import Site

EMBEDDED, SCALED_OUT = SETUPS = "SQLite", "PostgreSQL and Redis"


@contextmanager
def new_site(setup: str = EMBEDDED, workers: int = 1) -> Iterator[Site]:
    """Empty, and not yet running."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = None
        if setup == SCALED_OUT:
            servers = stack.enter_context(Postgres()), stack.enter_context(Redis())
        site = Site(folder, servers, workers)
        create_tables(site)
        yield site


def inside(site: Site, function: str, *arguments: object) -> object:
    """Call a function of `stock` in a process that has the site's database."""
    call = f"stock.{function}(*{arguments!r})"
    return site.installation.python(
        f"import json; from benchmarks.site import stock; print(json.dumps({call}))"
    )


@contextmanager
def web_alone(site: Site, **environment: str) -> Iterator[list[int]]:
    """Runs one web process and no workers. Gives the ids of the processes that serve a request."""
    installation = Installation(site.folder, **site.environment, **environment)
    with installation.serving("web", "--processes", "1", port=site.port) as server:
        yield [*server.parts(), *([site.servers[0].process_id] if site.servers else [])]


@contextmanager
def voting_in_turn(voters: Sequence[Voter]) -> Iterator[Callable[[], None]]:
    """Gives a function that casts one vote, and checks that each call did."""
    turns, calls = cycle(voters), 0

    def vote() -> None:
        nonlocal calls
        calls += 1
        next(turns).act()

    for voter in voters:  # everyone has the page open
        voter.act()
        voter.seconds.clear()
    yield vote
    assert len(acknowledged(voters)) == calls
    assert all(each.battle and not each.errors for each in voters)


def wait_for_votes(watcher: Watcher, votes: int) -> None:
    eventually(lambda: watcher.act() or watcher.votes >= votes, "the board")


def delays(moments: Sequence[float], watcher: Watcher, earlier_votes: int = 0) -> list[float]:
    """Seconds from each vote's acknowledgement until the watcher's page counted that many."""
    times, counts = np.array(watcher.sightings).T
    wanted = earlier_votes + 1 + np.arange(len(moments))
    return list(times[np.searchsorted(counts, wanted)] - np.sort(moments))


def milliseconds(seconds: Sequence[float], percentile: int = 50) -> str:
    return f"{1000 * np.percentile(seconds, percentile):,.0f} ms"
