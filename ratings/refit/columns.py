"""Reading whole columns of integers from the database, without a Python object for each value.

The database joins a column into one string, and that costs it the same for a large number as for
a small one. So columns whose size is known travel together, side by side in 63 bits.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, BigIntegerField, F, Max, Model, QuerySet, TextField, Value
from django.db.models.functions import Coalesce

from ratings.stats.arrays import Ints

WORD_BITS = 63

Reader = Callable[..., list[Ints]]
"""`integer_columns` or `few_integer_columns`."""


class Bounded(NamedTuple):
    """An expression that is never negative, and never above `most`."""

    expression: Any
    most: int


class _Joined(Aggregate):
    """Numbers with commas between them or, where the database can, as eight bytes each."""

    function = "GROUP_CONCAT"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "STRING_AGG(INT8SEND((%(expressions)s)::bigint), '')"
        return self.as_sql(compiler, connection, template=template)

    @staticmethod
    def parse(joined: str | bytes | None) -> Ints:
        if isinstance(joined, str):
            return np.fromstring(joined, dtype=np.intp, sep=",")
        return np.frombuffer(joined or b"", dtype=">i8").astype(np.intp)


def integer_columns(rows: QuerySet[Any], *columns: Any) -> list[Ints]:
    """One array per column. Rows line up, in no stated order.

    A column is the name of a key, which is 0 where it is empty; or a `Bounded`; or any other
    expression. No expression may be NULL.
    """
    expressions = [_expression(rows.model, each) for each in columns]
    widths = _widths(rows.model, columns)
    while True:
        arrays, assumed = _read(rows, expressions, widths), widths
        if (widths := _widths(rows.model, columns)) == assumed:  # or ids outgrew them meanwhile
            return arrays


def few_integer_columns(rows: QuerySet[Any], *columns: Any) -> list[Ints]:
    """The same from one plain query, which is quicker for up to a few thousand rows."""
    values = list(rows.values_list(*(_expression(rows.model, each) for each in columns)))
    return list(np.array(values, dtype=np.intp).reshape(-1, len(columns)).T)


def places(keys: Sequence[int] | Ints, wanted: Ints) -> Ints:
    """Where each wanted key stands among the keys, or -1."""
    known = np.asarray(keys, dtype=np.intp)
    if not len(known) or not len(wanted):
        return np.full(len(wanted), -1)
    below, above = known.min() - 1, known.max() + 1
    if above - below < 8 * max(len(known), len(wanted)):  # a table is ten times as fast as a search
        table = np.full(above - below + 1, -1)
        table[known - below] = np.arange(len(known))
        found: Ints = table.take(wanted - below, mode="clip")
        return found
    order = np.argsort(known)
    nearest = order.take(np.searchsorted(known[order], wanted), mode="clip")
    return np.where(known[nearest] == wanted, nearest, -1)


def _expression(model: type[Model], column: Any) -> Any:
    if isinstance(column, str):
        is_optional = model._meta.get_field(column).null
        return Coalesce(column, 0, output_field=BigIntegerField()) if is_optional else F(column)
    return column.expression if isinstance(column, Bounded) else column


def _widths(model: type[Model], columns: Sequence[Any]) -> list[int]:
    @cache
    def highest_id(table: Any) -> int:
        return int(table._base_manager.aggregate(highest=Max("pk", default=0))["highest"])

    def width(column: Any) -> int:
        if isinstance(column, str):
            return highest_id(model._meta.get_field(column).related_model or model).bit_length()
        return column.most.bit_length() if isinstance(column, Bounded) else WORD_BITS + 1

    return list(map(width, columns))


def _read(rows: QuerySet[Any], expressions: list[Any], widths: list[int]) -> list[Ints]:
    words = _share_words(widths)
    aggregates = {}
    for number, (first, *others) in enumerate(words):
        packed = expressions[first]
        for column in others:
            packed = packed * Value(2 ** widths[column], BigIntegerField()) + expressions[column]
        aggregates[f"word_{number}"] = _Joined(packed)
    joined, arrays = rows.aggregate(**aggregates), {}
    for name, (first, *others) in zip(aggregates, words, strict=True):
        values = _Joined.parse(joined.pop(name))
        for column in reversed(others):
            arrays[column] = values & (2 ** widths[column] - 1)
            values >>= widths[column]
        arrays[first] = values
    return [arrays[column] for column in range(len(widths))]


def _share_words(widths: list[int]) -> list[list[int]]:
    """The columns in each word, widest first: its empty high bits then cost no digits."""
    words: list[list[int]] = []
    for column in sorted(range(len(widths)), key=lambda column: -widths[column]):
        room = WORD_BITS - widths[column]
        word = next((each for each in words if sum(widths[n] for n in each) <= room), None)
        if word is None:
            words.append(word := [])
        word.append(column)
    return words
