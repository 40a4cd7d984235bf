from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar

from arena.files.rows import PerplexityRow, ScoreRow

Row = TypeVar("Row", ScoreRow, PerplexityRow)


def by_protocol(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """Scores under different protocols are never pooled. The one with most scores comes first."""
    found = defaultdict(list)
    for row in rows:
        found[row.protocol].append(row)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def protocol_name(protocol: str) -> str:
    return protocol or "No protocol stated"
