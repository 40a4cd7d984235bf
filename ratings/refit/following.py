"""Bringing an arena's loaded votes up to date by reading only those that have changed.

This holds while nobody calls `Arena.revise()`. Until then, only these can happen:

- Votes are cast or undone. Each says so in its `revision`: see `votes.arrivals`. Ids would not do,
  since PostgreSQL commits them out of order.
- Prompts are added, by an admin or by a live battle, which brings its two answers too.
- An anonymous arena gains or loses its crowd.

The result is what `load_votes` would give, to the last bit.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena.contests.models import Answer, Arena
from ratings.refit.boards import Evidence
from ratings.refit.columns import few_integer_columns
from ratings.refit.stored_answers import StoredAnswers
from ratings.refit.stored_votes import (
    Labels,
    StoredVotes,
    VoteColumns,
    clusters_of,
    labels_of,
    stored_votes,
)
from ratings.stats.arrays import Ints
from ratings.stats.comparisons import Comparisons
from votes.models import Vote, VoteQuerySet
from votes.privacy.holding_back import awaits_crowd, without_staff

# Each is a parameter of a query, and each of a vote's two answers another.
MOST_CHANGES = 10_000
# Roughly: a dozen numbers and a few flags for a vote, and Python's objects for a prompt.
BYTES_A_VOTE, BYTES_A_PROMPT = 112, 600


@dataclass(frozen=True, eq=False)
class Followed:
    stored: StoredVotes
    revision: int
    """Every change up to this one is in it, and perhaps some later ones."""
    edited_revision: int
    ids: Ints
    """Of its votes, ascending."""
    clusters: Ints
    """Of its prompts."""
    is_held_back: bool

    @classmethod
    def afresh(cls, arena: Arena) -> Self:
        is_held_back = awaits_crowd(arena)
        columns = VoteColumns.read(_counted(arena, is_held_back))
        stored = stored_votes(arena, columns)
        clusters = clusters_of(stored.prompts)
        return cls(
            stored, arena.revision, arena.edited_revision, columns.ids, clusters, is_held_back
        )

    @property
    def size(self) -> int:
        """In bytes."""
        return BYTES_A_VOTE * len(self.ids) + BYTES_A_PROMPT * len(self.stored.prompts)

    def brought_up_to(self, arena: Arena) -> Self | None:
        """None if it must be loaded afresh. Either way, this one is used up."""
        is_edited = arena.edited_revision != self.edited_revision
        if is_edited or awaits_crowd(arena) != self.is_held_back:
            return None
        # Votes first: whatever they refer to exists by the time it is read.
        if (changed := _changed_since(self.revision, arena)) is None:
            return None
        counted = _counted(arena, self.is_held_back).filter(pk__in=changed)
        columns = VoteColumns.read(counted, using=few_integer_columns)
        old, contestants = self.stored, list(arena.contestants.order_by("pk"))
        if (added := _added(arena, old.prompts)) is None or contestants != old.contestants:
            return None

        prompts, clusters = old.prompts + added, self.clusters
        if added:
            clusters = clusters_of(prompts)
            live = Answer.objects.filter(prompt__arena=arena, prompt__gte=added[0].pk)
            old.totals.forget_costs(live.values_list("contestant", flat=True))
        if len(columns.ids) < len(changed):
            old.totals.forget_excluded_votes()

        answers = _answers_of(columns)
        new = columns.as_stored(arena, contestants, prompts, clusters, answers, old.totals)
        splice = _Splice(self.ids, np.array(changed, dtype=np.intp), columns.ids)
        stored = splice.votes(old, new, clusters)
        return replace(
            self, stored=stored, revision=arena.revision, ids=splice.ids, clusters=clusters
        )


def _changed_since(revision: int, arena: Arena) -> list[int] | None:
    """The ids of the votes cast or undone since, unless they are very many."""
    if arena.revision - revision > MOST_CHANGES:
        return None
    # Listed, since a range would have the database go through other arenas' votes too.
    revisions = [Vote.JUST_ARRIVED, *range(revision + 1, arena.revision + 1)]
    ids = arena.votes.filter(revision__in=revisions).values_list("pk", flat=True)
    changed = list(ids[: MOST_CHANGES + 1])
    return changed if len(changed) <= MOST_CHANGES else None


def _answers_of(votes: VoteColumns) -> StoredAnswers:
    """Only imported votes can be without their answers' ids, and an import is an edit."""
    named = np.union1d(votes.answer_a, votes.answer_b).tolist()
    return StoredAnswers(Answer.objects.filter(pk__in=named), using=few_integer_columns)


def _counted(arena: Arena, is_held_back: bool) -> VoteQuerySet:
    return without_staff(arena.votes.counted()) if is_held_back else arena.votes.counted()


def _added(arena: Arena, known: list[Labels]) -> list[Labels] | None:
    """The prompts after the known ones. None if one has been committed among them."""
    last = known[-1].pk if known else 0
    added = labels_of(arena.prompts.filter(pk__gt=last))
    return added if arena.prompts.filter(pk__lte=last).count() == len(known) else None


class _Splice:
    """Takes the changed votes out of the old ones, and puts those that count in by their ids."""

    def __init__(self, old: Ints, changed: Ints, new: Ints) -> None:
        self._old_size, self._new_size = len(old), len(new)
        # Changes are nearly always among the last rows, and those before them are just copied.
        self._head = int(np.searchsorted(old, changed.min())) if len(changed) else len(old)
        tail = np.concatenate([old[self._head :], new])
        stays = np.append(~np.isin(old[self._head :], changed), np.ones(len(new), dtype=np.bool_))
        self._tail = np.flatnonzero(stays)[np.argsort(tail[stays], kind="stable")]
        self.ids: Ints = self._column(old, new)

    def votes(self, old: StoredVotes, new: StoredVotes, clusters: Ints) -> StoredVotes:
        before, after = old.evidence.comparisons, new.evidence.comparisons
        prompt = self._column(old.prompt, new.prompt)
        has_text = self._column(old.evidence.has_text, new.evidence.has_text)
        count = self._optional(before.count, after.count, usual=1)
        style = self._optional(before.style, after.style, usual=0)
        position = self._optional(before.position, after.position, usual=0)
        comparisons = Comparisons(
            models=after.models,
            a=self._column(before.a, after.a),
            b=self._column(before.b, after.b),
            outcome=self._column(before.outcome, after.outcome),
            cluster=clusters.take(prompt),
            count=count,
            # An undo may have taken the last vote that had these.
            style=style if has_text.any() else None,
            position=position if position is not None and position.any() else None,
        )
        both_bad = self._column(old.evidence.both_bad, new.evidence.both_bad)
        return replace(
            new,
            evidence=Evidence(comparisons, both_bad, has_text),
            prompt=prompt,
            is_live=self._column(old.is_live, new.is_live),
            is_automatic=self._column(old.is_automatic, new.is_automatic),
        )

    def _column(self, old: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
        head = self._head
        spliced = np.empty((head + len(self._tail), *old.shape[1:]), old.dtype, order="F")
        spliced[:head] = old[:head]
        spliced[head:] = np.concatenate([old[head:], new])[self._tail]
        return spliced

    def _optional(
        self, old: NDArray[Any] | None, new: NDArray[Any] | None, usual: int
    ) -> NDArray[Any] | None:
        """For a column that is None where every row has the usual value."""
        if (given := new if old is None else old) is None:
            return None
        if old is None:
            old = np.full((self._old_size, *given.shape[1:]), usual, given.dtype)
        if new is None:
            new = np.full((self._new_size, *given.shape[1:]), usual, given.dtype)
        return self._column(old, new)
