"""An arena's votes and verdicts, each with who gave it and which two answers it is about."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np
from django.db.models import Case, Q, QuerySet, When

from arena.contests.models import Answer, Arena
from ratings.refit.columns import Bounded, integer_columns
from ratings.refit.stored_votes import StoredVotes, load_votes
from ratings.stats.arrays import Bools, Ints
from votes.models import Batch, Vote


@dataclass(frozen=True, eq=False)
class Sources:
    """Counted and excluded votes, and verdicts, in one reading so that they share all indexes."""

    stored: StoredVotes
    labels: list[str]
    label: Ints
    """For each row, an index into `labels`: a judge's name or a file's name for a voter. Or -1."""

    @classmethod
    def of(cls, arena: Arena) -> Self | None:
        """None where no vote says who gave it."""
        votes = arena.votes.filter(status__in=Vote.STANDING)
        votes = votes.exclude(batch__in=Batch.objects.filter(is_published=False))
        if not votes.filter(Q(voter__isnull=False) | ~Q(voter_label="")).exists():
            return None
        stored = load_votes(
            arena,
            votes,
            id="id",
            is_verdict=Bounded(Case(When(source=Vote.Source.JUDGE, then=1), default=0), 1),
            is_imported=Bounded(Case(When(batch__isnull=False, then=1), default=0), 1),
            is_excluded=Bounded(Case(When(status=Vote.Status.EXCLUDED, then=1), default=0), 1),
            **{name: name for name in ("voter", "answer_a", "answer_b")},
        )
        return cls(stored, *_labels(votes, stored.extra["id"]))

    @property
    def is_verdict(self) -> Bools:
        return self.stored.extra["is_verdict"] > 0

    @property
    def is_imported(self) -> Bools:
        return self.stored.extra["is_imported"] > 0

    @property
    def is_excluded(self) -> Bools:
        return self.stored.extra["is_excluded"] > 0

    @cached_property
    def answers(self) -> Ints:
        """(2, n) a number for each side's answer, or -1 where nothing identifies it.

        A vote that names no answer is about the model's standing answer to its prompt.
        """
        stored, votes = self.stored, self.stored.evidence.comparisons
        standing = Answer.objects.filter(contestant__arena=stored.arena, is_standing=True)
        (ids,) = integer_columns(standing.exclude(prompt=None), "id")
        named = np.array([stored.extra["answer_a"], stored.extra["answer_b"]])
        author = np.array([each.pk for each in stored.contestants])[np.array([votes.a, votes.b])]
        prompt = np.array([*(each.pk for each in stored.prompts), 0])[stored.prompt]
        by_slot = (named == 0) | np.isin(named, ids)
        # Slots are negative, so that none can equal the id of an answer that is not standing.
        _, number = np.unique(
            np.where(by_slot, -(prompt << 24 | author), named), return_inverse=True
        )
        return np.where((named == 0) & (prompt == 0), -1, number.reshape(2, -1))


def _labels(votes: QuerySet[Vote], ids: Ints) -> tuple[list[str], Ints]:
    """`ids` is ascending, and lacks any vote that was added since it was read."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    rows = votes.exclude(voter_label="").values_list("pk", "voter_label").iterator(20_000)
    found = np.fromiter(((pk, numbers[name]) for pk, name in rows), dtype="i8,i8")
    found = found[np.isin(found["f0"], ids)]
    label = np.full(len(ids), -1)
    label[np.searchsorted(ids, found["f0"])] = found["f1"]
    return list(numbers), label
