"""Reading what the latest run of the analyses found."""

from functools import cached_property
from typing import Any, TypeVar

from arena.contests.models import Arena
from ratings.findings.stored import OVERALL, FindingType, Overall
from ratings.models import Refresh
from ratings.refit.boards import BOARD_VERSION, Board, Row
from ratings.refit.refreshing import work_out_again
from ratings.refit.stored_json import from_stored
from ratings.stats.board import METHOD_VERSION
from votes.arrivals import is_up_to_date

T = TypeVar("T")


class Findings:
    """The overall board and the wanted findings. One query reads them, so they agree.

    If any of them is of another version, none is read, and `is_ready` is false.
    """

    def __init__(self, arena: Arena, *wanted: FindingType[Any]) -> None:
        self.arena = arena
        types = {each.key: each for each in (OVERALL, *wanted)}
        stored = dict(arena.findings.filter(key__in=types).values_list("key", "data"))
        self._found = _read(types, stored)
        if stored and not self._found:
            work_out_again(arena, Refresh.Kind.ANALYSES)

    def get(self, wanted: FindingType[T]) -> T | None:
        """None if its analysis had nothing to say."""
        found: T | None = self._found.get(wanted.key)
        return found

    @property
    def is_ready(self) -> bool:
        return bool(self._found)

    @property
    def is_current(self) -> bool:
        return self.is_ready and is_up_to_date(self.arena, self.overall.revision)

    @property
    def overall(self) -> Overall:
        overall: Overall = self._found[OVERALL.key]
        return overall

    @property
    def board(self) -> Board:
        return self.overall.boards.controlled

    @property
    def rows(self) -> list[Row]:
        return self.board["models"] if self.is_ready else []

    @property
    def leaves_votes_out(self) -> bool:
        """If so, a model or a pair with no votes on the board may still have had some."""
        weights = self.board.get("weights")
        return bool(self.board.get("excluded") or (weights and weights["votes_left_out"]))

    def row(self, contestant_id: int) -> Row | None:
        return next((row for row in self.rows if row["id"] == contestant_id), None)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {row["model"]: place for place, row in enumerate(self.rows)}

    def margin(self, one: Row, other: Row) -> float:
        """Half of the 95% interval of the gap between two ratings."""
        a, b = self._places[one["model"]], self._places[other["model"]]
        return self.overall.gap_margins[a][b]

    def are_apart(self, one: Row, other: Row) -> bool:
        a, b = self._places[one["model"]], self._places[other["model"]]
        return self.overall.ahead[a][b] or self.overall.ahead[b][a]


def _read(types: dict[str, FindingType[Any]], stored: dict[str, Any]) -> dict[str, Any]:
    """By key. Empty unless all of them are as this release would store them."""
    overall = from_stored(Overall, stored.get(OVERALL.key))
    if overall is None:
        return {}
    if (overall.board_version, overall.method_version) != (BOARD_VERSION, METHOD_VERSION):
        return {}
    if any(overall.versions.get(each.name) != each.version for each in types.values()):
        return {}
    found: dict[str, Any] = {OVERALL.key: overall}
    for key in stored.keys() - found.keys():
        found[key] = from_stored(types[key].type, stored[key])
    return {} if None in found.values() else found


def has_findings(arena: Arena, *types: FindingType[Any]) -> bool:
    return arena.findings.filter(key__in=[each.key for each in types]).exists()
