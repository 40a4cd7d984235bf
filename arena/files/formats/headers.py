"""Finding the row that names the columns, below any title."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import TypeVar

from arena.files.chats.messages import CONTENT_KEYS, LIST_KEYS, ROLE_KEYS
from arena.files.columns.layouts import BESIDE_SCORES, CONTEXT, column_name, letters, mappable_name
from arena.files.columns.mapping import ColumnMapping
from arena.files.columns.suggestions import usual_meaning
from arena.files.tools.tables import tool_for

HEADER_SEARCH_ROWS = 30
# "History" is a subject too, so these do not make a row the header.
_ALSO_VALUES = {*CONTEXT, "note"}
Line = TypeVar("Line")


class HeaderJudge:
    """Knows our columns, those of other tools, and those that the user has mapped."""

    def __init__(self, mapping: ColumnMapping) -> None:
        self._mapped = {
            letters(theirs): ours for ours, theirs in mapping.items() if letters(theirs)
        }

    def is_header(self, headings: Sequence[str]) -> bool:
        # One known word is not enough, as in a line "Model: the one we use" above the table.
        return self._score(headings) > 1 or "prompt" in map(self._name, headings)

    def starts_like_header(self, headings: Sequence[str]) -> bool:
        """False for a sentence that happens to list some of our words."""
        first = headings[0]
        return len(first.split()) < 2 or bool(self._name(first) or usual_meaning(first))

    def choose(self, lines: Iterable[Line], split: Callable[[Line], Sequence[str]]) -> Line | None:
        """The first line that names known columns; failing that, the likeliest header."""
        rest = iter(lines)
        rejected = []
        for line in rest:
            if self.is_header(split(line)):
                # A title, or a row of group names, may happen to say "Prompt".
                return max(line, next(rest, line), key=lambda it: self._score(split(it)))
            rejected.append(line)
        if not rejected:
            return None
        followed = pairwise([*rejected, rejected[-1]])
        return max(followed, key=lambda pair: self._likelihood(*map(split, pair)))[0]

    def _name(self, heading: str) -> str:
        return self._mapped.get(letters(heading)) or column_name(heading)

    def _score(self, headings: Sequence[str]) -> int:
        names = set(map(self._name, headings)) - {""} - _ALSO_VALUES
        return len(names) + (2 if tool_for(headings) or _names_figures(headings) else 0)

    def _likelihood(self, headings: Sequence[str], below: Sequence[str]) -> tuple[int, bool]:
        familiar = self._score(headings) + sum(map(bool, map(usual_meaning, headings)))
        familiar += 2 * _names_messages(headings)
        return familiar, 1 < _filled(headings) >= _filled(below)


def _names_figures(headings: Sequence[str]) -> bool:
    names = set(map(mappable_name, headings))
    return any(names.issuperset(layout.required) for layout in BESIDE_SCORES)


def _names_messages(headings: Sequence[str]) -> bool:
    words = set(map(letters, headings))
    has_roles = bool(words & set(ROLE_KEYS) and words & set(CONTENT_KEYS))
    has_request = bool(words & {"system", "instructions"} and words & {"user", "input"})
    # Beside other cells, "chat" or "conversation" may be a row's category.
    is_a_list = words <= set(LIST_KEYS) or bool(words & {"messages", "conversations"})
    return has_roles or has_request or (bool(words) and is_a_list)


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())
