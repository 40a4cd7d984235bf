"""Plain SQL, for the few requests that a whole company makes at once: votes and polls.

Django takes ten times as long to build a small query as the database takes to answer it.
"""

import re
import uuid
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection
from django.db.models import Expression, Model

_Model = TypeVar("_Model", bound=Model)

IS_POSTGRESQL = settings.DATABASES["default"]["ENGINE"] == "django.db.backends.postgresql"


def rows(sql: str, **values: object) -> list[Any]:
    """Runs SQL with places like `%(name)s`. JSON comes back as text, and true perhaps as 1."""
    with connection.cursor() as cursor:
        cursor.execute(sql, {name: _as_stored(value) for name, value in values.items()})
        return list(cursor.fetchall())


def write(sql: str, **values: object) -> int:
    """Like `rows`, for a statement that changes some. Returns how many."""
    with connection.cursor() as cursor:
        cursor.execute(sql, {name: _as_stored(value) for name, value in values.items()})
        return int(cursor.rowcount)


def planned_once(sql: str) -> str:
    """For a long statement whose values are all whole numbers.

    PostgreSQL plans a statement anew each time if knowing the values seems to help, which can take
    far longer than running it. Inside a subquery, they are hidden from the planner.
    """
    return re.sub(r"%\(\w+\)s", r"(SELECT \g<0>::bigint)", sql) if IS_POSTGRESQL else sql


def columns(model: type[Model]) -> str:
    """All of them, for `instance` or `objects.raw`."""
    table = model._meta.db_table
    return ", ".join(f'{table}."{field.column}"' for field in model._meta.fields)


def instance(model: type[_Model], row: Sequence[Any]) -> _Model:
    """From a row of `columns(model)`. `objects.raw` works all this out each time."""
    fields = model._meta.fields
    values = list(row)
    for place, column, convert in _converters(model):
        values[place] = convert(values[place], column, connection)
    return model.from_db(connection.alias, [field.attname for field in fields], values)


@cache
def _converters(model: type[Model]) -> list[tuple[int, Expression, Callable[..., Any]]]:
    found: list[tuple[int, Expression, Callable[..., Any]]] = []
    for place, field in enumerate(model._meta.fields):
        column = field.get_col(model._meta.db_table)
        converters = connection.ops.get_db_converters(column) + column.get_db_converters(connection)
        found += [(place, column, convert) for convert in converters]
    return found


def _as_stored(value: object) -> Any:
    if isinstance(value, uuid.UUID):
        return value.hex
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value


def joined(expression: str) -> str:
    """An aggregate: the rows' values as one text, with commas between them."""
    function = "string_agg" if IS_POSTGRESQL else "group_concat"
    return f"{function}(CAST({expression} AS text), ',')"
