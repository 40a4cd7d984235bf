"""What running processes use, as Linux counts it."""

import os
from collections.abc import Iterable
from pathlib import Path


def family(pids: Iterable[int]) -> list[int]:
    """These processes, and all that they have started."""
    found = list(pids)
    for pid in found:
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            found += map(int, children.read_text().split())
    return found


def processor_seconds(pids: Iterable[int]) -> float:
    """With that of their children that have ended."""
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(ticks) for each in fields for ticks in each[11:15]) / os.sysconf("SC_CLK_TCK")


def megabytes(pids: Iterable[int], kind: str) -> float:
    """`Rss` counts a shared page in every process that has it, and `Pss` once in all."""
    return _total(pids, "smaps_rollup", kind) / 1024


def bytes_written(pids: list[int]) -> int:
    """A disk takes whole pages, and a file system in memory counts none: so the larger count."""
    return max(_total(pids, "io", "write_bytes"), _total(pids, "io", "wchar"))


def _total(pids: Iterable[int], file: str, name: str) -> int:
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/{file}").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))
