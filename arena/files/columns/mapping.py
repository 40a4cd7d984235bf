"""The user's word on which of a file's columns is which of ours."""

import re
from collections.abc import Iterable, Mapping

from arena.files.cells import texts
from arena.files.columns.layouts import ANSWER_BY, MAPPABLE, mappable_name
from arena.files.errors import BadValueError, FileError, quoted

# Our name to the file's heading. An empty heading says that the file has no such column.
ColumnMapping = Mapping[str, str]

# Only a comma that another "ours=" follows separates two pairs: a heading may hold commas.
_BETWEEN_PAIRS = re.compile(r",(?=\s*(?:\w+|answer:[^,=]+)\s*=)")


def parse_mapping(options: Iterable[str]) -> dict[str, str]:
    """The mapping that the values of `--map ours=theirs` spell."""
    pairs = []
    for pair in (pair for option in options for pair in _BETWEEN_PAIRS.split(option)):
        ours, equals, theirs = pair.partition("=")
        if not equals:
            raise FileError(
                f"{quoted(pair)} is not a mapping. "
                "Give our name, then the file's, as in prompt=Question."
            )
        pairs.append((ours, theirs))
    return checked_mapping(pairs)


def checked_mapping(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    mapping: dict[str, str] = {}
    for ours, theirs in pairs:
        name = _our_name(ours.strip(), theirs)
        if mapping.setdefault(name, theirs.strip()) != theirs.strip():
            both = f"{quoted(mapping[name])} and {quoted(theirs)}"
            raise FileError(f"{name} is mapped to two columns, {both}. Keep one.")
    return mapping


def _our_name(ours: str, theirs: str) -> str:
    if ours.lower().startswith(ANSWER_BY):
        try:
            return ANSWER_BY + texts.model(ours[len(ANSWER_BY) :])
        except BadValueError:
            raise FileError(f"Put a model's name after {ANSWER_BY} in the mapping.") from None
    if name := mappable_name(ours):
        return name
    if meant := mappable_name(theirs):
        raise FileError(f"In a mapping our name comes first: {quoted(f'{meant}={ours}')}.")
    raise FileError(
        f"{quoted(ours)} is not one of our columns. Use {', '.join(MAPPABLE)} or {ANSWER_BY}MODEL."
    )
