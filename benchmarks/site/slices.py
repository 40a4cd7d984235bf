"""Measuring several things in short turns, so that a slow spell of the machine slows them all."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

WARM_UP_SLICES, REQUESTS_A_SLICE = 4, 10
# For the server to finish with a request that it has already answered.
SETTLE_SECONDS = 0.005


class Side(NamedTuple):
    request: Callable[[], object]
    servers: Sequence[int]
    """Process ids. Their descendants count too."""


def processor_seconds(sides: Sequence[Side], slices: int) -> list[float]:
    """What one request of each side costs its servers, on average."""
    totals = [0.0] * len(sides)
    for number in range(-WARM_UP_SLICES, slices):
        for place, side in enumerate(sides):
            seconds = _cost_of_a_slice(side)
            totals[place] += seconds if number >= 0 else 0
    return [total / (slices * REQUESTS_A_SLICE) for total in totals]


def _cost_of_a_slice(side: Side) -> float:
    before = dict(_running_times(side.servers))
    for _ in range(REQUESTS_A_SLICE):
        side.request()
    time.sleep(SETTLE_SECONDS)
    return sum(ns - before.get(thread, 0) for thread, ns in _running_times(side.servers)) / 1e9


def _running_times(process_ids: Sequence[int]) -> Iterator[tuple[str, int]]:
    """Nanoseconds, for each thread. /proc/PID/stat would count only hundredths of a second."""
    for process_id in process_ids:
        with suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            for thread in Path(f"/proc/{process_id}/task").iterdir():
                yield thread.name, int((thread / "schedstat").read_text().split()[0])
                children = (thread / "children").read_text().split()
                yield from _running_times([int(each) for each in children])
