"""What a fit needs of an arena's answers, from one reading and without their texts."""

import numpy as np
from django.db.models import Case, F, QuerySet, When

from arena.contests.models import Answer
from arena.generation.reliability import Reliability
from arena.text.style import StyleCounts
from ratings.refit.columns import Bounded, Reader, integer_columns, places
from ratings.stats.arrays import Floats, Ints, blocks
from ratings.stats.comparisons import style_contrast

# The largest value of a PositiveIntegerField.
MAX_STYLE_COUNT = 2**31 - 1
STANDING, IMPORTED, BLANK, CUT_OFF = 1, 2, 4, 8


class StoredAnswers:
    def __init__(self, answers: QuerySet[Answer], using: Reader = integer_columns) -> None:
        flags = (
            _flag(STANDING, is_standing=True)
            + _flag(IMPORTED, origin=Answer.Origin.IMPORT)
            + _flag(BLANK, is_blank=True)
            + _flag(CUT_OFF, is_cut_off=True)
        )
        self._ids, self._contestants, self._prompts, self._flags, *counts = using(
            answers,
            *("id", "contestant", "prompt"),
            Bounded(flags, STANDING | IMPORTED | BLANK | CUT_OFF),
            *(Bounded(F(name), MAX_STYLE_COUNT) for name in StyleCounts._fields),
        )
        self._counts = np.full((len(self._ids) + 1, len(counts)), np.nan)  # the last is unknown
        np.stack(counts, axis=1, out=self._counts[:-1])

    def find(self, answers: Ints, contestants: Ints, prompts: Ints) -> Ints:
        """Rows for `contrast`, or -1. A vote without texts is about the imported answers."""
        rows = places(self._ids, answers)
        if (unnamed := answers == 0).any():
            imported = self._with(STANDING | IMPORTED)
            slots = _slot(self._contestants[imported], self._prompts[imported])
            wanted = _slot(contestants[unnamed], prompts[unnamed])
            rows[unnamed] = np.append(imported, -1)[places(slots, wanted)]
        return rows

    def contrast(self, a: Ints, b: Ints) -> Floats:
        """The `style_contrast` of these rows, in blocks so that their counts are never all held."""
        contrast = np.empty((len(a), self._counts.shape[1]), order="F")
        for rows in blocks(len(a)):
            contrast[rows] = style_contrast(*(self._counts.take(side[rows], 0) for side in (a, b)))
        return contrast

    def reliability(self) -> dict[int, Reliability]:
        """Of each contestant's standing answers, by its id."""
        size = self._contestants.max(initial=0) + 1
        asked, blank, cut_off = (
            np.bincount(self._contestants[self._with(STANDING | flag)], minlength=size)
            for flag in (0, BLANK, CUT_OFF)
        )
        return {
            int(pk): Reliability(int(asked[pk]), int(blank[pk]), int(cut_off[pk]))
            for pk in np.flatnonzero(asked)
        }

    def _with(self, flags: int) -> Ints:
        return np.flatnonzero(self._flags & flags == flags)


def _flag(value: int, **condition: object) -> Case:
    return Case(When(**condition, then=value), default=0)


def _slot(contestant: Ints, prompt: Ints) -> Ints:
    """One number for both ids."""
    return prompt * 2**24 + contestant
