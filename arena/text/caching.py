"""Caches that hold people's texts.

They are bounded by size, since one text can be a thousand times as long as another.
An erasure cannot reach into the memory of other processes, so each process empties these itself.
"""

import os
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Generic, NamedTuple, ParamSpec, TypeVar

MINUTES_KEPT = 5
MEGABYTE = 2**20
# What the cache itself spends on remembering one entry.
ENTRY_BYTES = 300

_P = ParamSpec("_P")
_T = TypeVar("_T")
_emptiers: list[Callable[[], None]] = []


def size_of(value: object) -> int:
    """Bytes in memory. It looks inside tuples, lists, sets and dicts, and inside nothing else."""
    size = sys.getsizeof(value)
    if isinstance(value, dict):
        return size + sum(map(size_of, value)) + sum(map(size_of, value.values()))
    if isinstance(value, (tuple, list, set, frozenset)):
        return size + sum(map(size_of, value))
    return size


class _Entry(NamedTuple, Generic[_T]):
    value: _T
    size: int


class SizedCache(Generic[_T]):
    """Keeps what was used last, as far as keys and values fit. Threads may share it."""

    def __init__(self, megabytes: float, unseen_bytes: int = 0) -> None:
        """`unseen_bytes` is what each value holds where `size_of` does not look."""
        self._room = megabytes * MEGABYTE
        self._overhead = ENTRY_BYTES + unseen_bytes
        self._entries: OrderedDict[Hashable, _Entry[_T]] = OrderedDict()
        self._used = 0
        self._lock = threading.Lock()

    def __getitem__(self, key: Hashable) -> _T:
        with self._lock:
            self._entries.move_to_end(key)
            return self._entries[key].value

    def __setitem__(self, key: Hashable, value: _T) -> None:
        size = self._overhead + size_of(key) + size_of(value)
        if size > self._room:
            return
        with self._lock:
            if replaced := self._entries.pop(key, None):
                self._used -= replaced.size
            self._entries[key] = _Entry(value, size)
            self._used += size
            while self._used > self._room:
                _, oldest = self._entries.popitem(last=False)
                self._used -= oldest.size

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._used = 0


class BriefCache(SizedCache[_T]):
    """Keeps nothing for longer than `MINUTES_KEPT`."""

    def __init__(self, megabytes: float, unseen_bytes: int = 0) -> None:
        super().__init__(megabytes, unseen_bytes)
        _emptiers.append(self.clear)

    def get_or_make(self, key: Hashable, make: Callable[[], _T]) -> _T:
        try:
            return self[key]
        except KeyError:
            _start_emptying(os.getpid())
        self[key] = value = make()
        return value


def brief_cache(
    *, megabytes: float, unseen_bytes: int = 0
) -> Callable[[Callable[_P, _T]], Callable[_P, _T]]:
    """Remembers a function's results in a `BriefCache`."""

    def decorate(function: Callable[_P, _T]) -> Callable[_P, _T]:
        kept: BriefCache[_T] = BriefCache(megabytes, unseen_bytes)

        @wraps(function, updated=())
        def cached(*args: _P.args, **kwargs: _P.kwargs) -> _T:
            return kept.get_or_make((args, *kwargs.items()), lambda: function(*args, **kwargs))

        return cached

    return decorate


def empty_all() -> None:
    for empty in _emptiers:
        empty()


@cache
def _start_emptying(process_id: int) -> None:
    """Once in each process, since a forked one does not inherit the thread."""
    threading.Thread(target=_keep_emptying, args=[MINUTES_KEPT * 60], daemon=True).start()


def _keep_emptying(seconds: float) -> None:
    pause = threading.Event()
    while not pause.wait(seconds):
        empty_all()
