"""A table's columns to values. Equal cells are parsed once, and a bad one rejects its rows."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import datetime
from itertools import repeat
from typing import Protocol, TypeVar

from arena.files.cells.amounts import Amounts
from arena.files.cells.times import Times
from arena.files.errors import BadValueError
from arena.files.table import Cell, Table


class Numbered(Protocol):
    @property
    def row(self) -> int: ...


Row = TypeVar("Row", bound=Numbered)
Raw = TypeVar("Raw", bound=Hashable)
Value = TypeVar("Value")


class ColumnParser:
    def __init__(self, table: Table, cells: dict[str, list[Cell]]) -> None:
        self._table = table
        self._cells = cells

    def good(self, rows: Iterable[Row]) -> list[Row]:
        left_out = self._table.problems.keys() | self._table.skipped.keys()
        return [it for it in rows if it.row not in left_out] if left_out else list(rows)

    def _column(self, name: str, parse: Callable[[Cell], Value], blank: Value) -> Iterable[Value]:
        """A column's values. `blank` stands in for a bad cell, or for a column not in the file."""
        if name not in self._cells:
            return repeat(blank, len(self._table.rows))
        return self._parse(name, self._cells[name], parse, blank)

    def _parse(
        self, name: str, cells: Sequence[Raw], parse: Callable[[Raw], Value], blank: Value
    ) -> list[Value]:
        values = dict.fromkeys(cells, blank)
        problems: dict[Raw, str] = {}
        for cell in values:
            try:
                values[cell] = parse(cell)
            except BadValueError as error:
                problems[cell] = f"{name} {error}".lstrip()
        if problems:
            for row, cell in zip(self._table.rows, cells, strict=True):
                if cell in problems and row not in self._table.skipped:
                    self._table.reject(row, problems[cell])
        return list(map(values.__getitem__, cells))

    def _decimals(self, name: str, unit: str = "") -> Iterable[float | None]:
        return self._column(name, self._amounts(name, unit).decimal, None)

    def _whole_numbers(self, name: str) -> Iterable[int | None]:
        return self._column(name, self._amounts(name).whole, None)

    def _amounts(self, name: str, unit: str = "") -> Amounts:
        cells = self._cells.get(name, [])
        return Amounts(cells, point_is_decimal=self._table.point_is_decimal, unit=unit)

    def _moments(self, name: str) -> Iterable[datetime | None]:
        return self._column(name, Times(self._cells.get(name, [])).moment, None)
