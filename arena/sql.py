"""Plain SQL, for the few requests that a whole company makes at once: votes and polls.

Django takes ten times as long to build a small query as the database takes to answer it.
"""

import json
import uuid
from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import connection

IS_POSTGRESQL = settings.DATABASES["default"]["ENGINE"].endswith("postgresql")


def rows(sql: str, **values: object) -> list[Any]:
    """Runs SQL with places like `%(name)s`. JSON comes back as text, and true perhaps as 1."""
    with connection.cursor() as cursor:
        cursor.execute(sql, {name: _as_stored(value) for name, value in values.items()})
        return list(cursor.fetchall()) if cursor.description else []


def _as_stored(value: object) -> object:
    if isinstance(value, uuid.UUID):
        return value.hex
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value


def joined(expression: str) -> str:
    """An aggregate: the rows' values as one text, with commas between them."""
    function = "string_agg" if IS_POSTGRESQL else "group_concat"
    return f"{function}(CAST({expression} AS text), ',')"


def listed(name: str) -> str:
    """A subquery of the values, as text, that were passed under this name through `as_list`."""
    if IS_POSTGRESQL:
        return f"(SELECT json_array_elements_text(%({name})s::json))"
    return f"(SELECT value FROM json_each(%({name})s))"


def as_list(values: Collection[object]) -> str:
    return json.dumps([str(each) for each in values])
