"""Cells to numbers, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from arena.files.cells import texts
from arena.files.errors import BadValueError
from arena.files.limits import MAX_COMPUTE, MAX_NUMBER, MIN_COMPUTE
from arena.files.table import Cell


def _pattern(decimal_mark: str, group_marks: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group_marks} '’]\d{{3}})+|\d+|(?=[{decimal_mark}]\d)"
    return re.compile(rf"\+?({whole})(?:[{decimal_mark}](\d*))?(e[+-]?\d+)?", re.ASCII)


_BY_DECIMAL_MARK = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Amounts:
    """Reads one column. Where 1,234 could be either number, the other cells settle it."""

    def __init__(self, cells: Iterable[Cell], *, point_is_decimal: bool, unit: str = "") -> None:
        self._cells = cells
        self._point_is_decimal = point_is_decimal
        self._unit = unit

    def decimal(self, cell: Cell) -> float | None:
        return self._read(cell, whole=False)

    def whole(self, cell: Cell) -> int | None:
        value = self._read(cell, whole=True)
        if value is not None and not value.is_integer():
            raise BadValueError.of(texts.single(cell), "Give a whole number.")
        return None if value is None else int(value)

    def compute(self, cell: Cell) -> float | None:
        """In FLOP. Only a number far too small could be read in two ways."""
        written = texts.single(cell)
        if (bare := self._bare(written)) in texts.NO_VALUE:
            return None
        value = max(_readings(bare).values(), default=0)
        if not MIN_COMPUTE <= value <= MAX_COMPUTE:
            raise BadValueError.of(
                written, "Give the number of operations (FLOP), like 3.8e25, or leave it empty."
            )
        return value

    def _read(self, cell: Cell, *, whole: bool) -> float | None:
        written = texts.single(cell)
        bare = self._bare(written)
        if bare in texts.NO_VALUE:
            return None
        readings = _readings(bare)
        if not readings:
            raise BadValueError.of(written, "Give a number, zero or more, or leave it empty.")
        value = self._settle(written, readings, whole=whole)
        if value > MAX_NUMBER:
            raise BadValueError.of(written, f"Give a number no larger than {MAX_NUMBER:,}.")
        return value

    def _settle(self, written: str, readings: dict[str, float], *, whole: bool) -> float:
        small, large = min(readings.values()), max(readings.values())
        if small == large:
            return small
        if len(self._decimal_marks) == 1:
            return readings[next(iter(self._decimal_marks))]
        looks_decimal = "." in written and self._point_is_decimal and not self._decimal_marks
        if looks_decimal and not whole:
            return small
        if whole and not looks_decimal:  # Few write a count with three decimals.
            return large
        raise BadValueError.of(
            written,
            "That mark could set off thousands or decimals. "
            f"Write {large:.0f}, or {small:.4f} with a fourth decimal.",
        )

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The marks that the column's unambiguous cells use."""
        found = (_readings(self._bare(cell)) for cell in set(self._cells) if isinstance(cell, str))
        return {mark for readings in found if len(readings) == 1 for mark in readings}

    def _bare(self, written: str) -> str:
        plain = unicodedata.normalize("NFKC", written).strip().lower()
        return plain.removeprefix(self._unit).removesuffix(self._unit).strip()


def _readings(bare: str) -> dict[str, float]:
    """The value under each decimal mark that the spelling allows."""
    readings = {}
    for mark, pattern in _BY_DECIMAL_MARK.items():
        if match := pattern.fullmatch(bare):
            whole, fraction, exponent = match.groups("")
            if exponent and whole and not whole.isdecimal():
                continue  # nobody sets off thousands before an exponent
            readings[mark] = float(f"0{re.sub('[^0-9]', '', whole)}.{fraction}{exponent}")
    return readings
