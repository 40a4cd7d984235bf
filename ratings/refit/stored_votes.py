"""An arena's votes, as arrays to fit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from django.db.models import Case, F, QuerySet, Value, When

from arena.contests.models import Answer, Arena, Contestant, Prompt
from arena.files.limits import MAX_VOTES
from ratings.refit.boards import Evidence
from ratings.refit.columns import Bounded, Reader, integer_columns, places
from ratings.refit.stored_answers import StoredAnswers
from ratings.refit.totals import Totals
from ratings.stats.arrays import Bools, Ints
from ratings.stats.comparisons import Comparisons, subset
from votes.models import Vote, VoteQuerySet
from votes.privacy.holding_back import for_figures

OUTCOMES = [Vote.Outcome.A, Vote.Outcome.B, Vote.Outcome.TIE, Vote.Outcome.BOTH_BAD]
SCORES = np.array([1.0, 0.0, 0.5, 0.5])
IN_ORDER, LIVE, NEVER_SHOWN = 1, 2, 3

_OUTCOME = Case(*(When(outcome=each, then=Value(n)) for n, each in enumerate(OUTCOMES)))
_SHOWN = Case(
    When(source=Vote.Source.LIVE, then=LIVE),
    When(source=Vote.Source.IDENTICAL, then=NEVER_SHOWN),
    When(a_was_first=True, then=IN_ORDER),
    default=0,
)
_COLUMNS = (
    *("id", "contestant_a", "contestant_b", "prompt", "answer_a", "answer_b"),
    Bounded(F("count"), MAX_VOTES),
    Bounded(_OUTCOME, len(OUTCOMES) - 1),
    Bounded(_SHOWN, NEVER_SHOWN),
)


class Labels(NamedTuple):
    """What a fit needs to know of a prompt."""

    pk: int
    fingerprint: str
    family: str
    category: str
    difficulty: str
    tags: list[str]
    status: str
    was_in_use: bool

    @property
    def counts_as_in_use(self) -> bool:
        return self.was_in_use or (self.status == Prompt.Status.ACTIVE and bool(self.fingerprint))


@dataclass(frozen=True, eq=False)
class StoredVotes:
    """Votes in the order they were stored. Models are indexes into `contestants`."""

    arena: Arena
    contestants: list[Contestant]
    prompts: list[Labels]
    totals: Totals
    evidence: Evidence
    prompt: Ints
    """An index into `prompts`, or -1."""
    is_live: Bools
    is_automatic: Bools
    """A tie between two answers with the same text, which no person cast."""
    extra: Mapping[str, Ints]

    def __getitem__(self, rows: Bools) -> Self:
        old = self.evidence
        return replace(
            self,
            evidence=Evidence(
                subset(old.comparisons, rows), old.both_bad[rows], old.has_text[rows]
            ),
            prompt=self.prompt[rows],
            is_live=self.is_live[rows],
            is_automatic=self.is_automatic[rows],
            extra={name: column[rows] for name, column in self.extra.items()},
        )

    def voted_on(self, rows: Bools | slice = slice(None)) -> list[int]:
        """The indexes of the prompts that these votes are on."""
        has_votes = np.zeros(len(self.prompts) + 1, dtype=np.bool_)  # the last is for none
        has_votes[self.prompt[rows]] = True
        return list(np.flatnonzero(has_votes[:-1]).tolist())

    def on_prompts(self, chosen: Sequence[bool]) -> Bools:
        """Which votes are on the prompts for which `chosen` is true."""
        return np.array([*chosen, False])[self.prompt]


class VoteColumns(NamedTuple):
    """Votes as the database has them, by ascending id. An empty key is 0."""

    ids: Ints
    contestant_a: Ints
    contestant_b: Ints
    prompt: Ints
    answer_a: Ints
    answer_b: Ints
    times: Ints
    outcome: Ints
    """An index into `OUTCOMES`."""
    shown: Ints
    extra: Mapping[str, Ints]

    @classmethod
    def read(
        cls,
        votes: VoteQuerySet,
        extra: Mapping[str, Any] | None = None,
        using: Reader = integer_columns,
    ) -> Self:
        extra = extra or {}
        columns = using(votes, *_COLUMNS, *extra.values())
        if (np.diff(columns[0]) < 0).any():
            order = np.argsort(columns[0], kind="stable")
            columns = [column[order] for column in columns]
        own, more = columns[: len(_COLUMNS)], columns[len(_COLUMNS) :]
        return cls._make([*own, dict(zip(extra, more, strict=True))])

    def as_stored(
        self,
        arena: Arena,
        contestants: list[Contestant],
        prompts: list[Labels],
        clusters: Ints,
        answers: StoredAnswers,
        totals: Totals,
    ) -> StoredVotes:
        seats = [each.pk for each in contestants]
        prompt = places([each.pk for each in prompts], self.prompt)
        row_a = answers.find(self.answer_a, self.contestant_a, self.prompt)
        row_b = answers.find(self.answer_b, self.contestant_b, self.prompt)
        has_text = (row_a >= 0) & (row_b >= 0)
        is_live, is_automatic = self.shown == LIVE, self.shown == NEVER_SHOWN
        on_screen = (self.shown > 0) & ~is_automatic
        comparisons = Comparisons(
            models=tuple(each.name for each in contestants),
            a=places(seats, self.contestant_a),
            b=places(seats, self.contestant_b),
            outcome=SCORES[self.outcome],
            cluster=clusters[prompt],
            count=self.times if (self.times != 1).any() else None,
            style=answers.contrast(row_a, row_b) if has_text.any() else None,
            position=on_screen.astype(float) if on_screen.any() else None,
        )
        both_bad = self.outcome == OUTCOMES.index(Vote.Outcome.BOTH_BAD)
        evidence = Evidence(comparisons, both_bad, has_text)
        return StoredVotes(
            arena, contestants, prompts, totals, evidence, prompt, is_live, is_automatic, self.extra
        )


def load_votes(arena: Arena, votes: VoteQuerySet | None = None, **extra: Any) -> StoredVotes:
    """The counted votes, unless others are given. `extra` names further `integer_columns`."""
    votes = for_figures(arena, arena.votes.counted() if votes is None else votes)
    return stored_votes(arena, VoteColumns.read(votes, extra))


def stored_votes(arena: Arena, columns: VoteColumns) -> StoredVotes:
    """The votes are read first, so whatever they refer to exists by now."""
    contestants = list(arena.contestants.order_by("pk"))
    prompts = labels_of(arena.prompts.all())
    answers = StoredAnswers(Answer.objects.filter(contestant__arena=arena))
    totals = Totals(arena, answers.reliability())
    return columns.as_stored(arena, contestants, prompts, clusters_of(prompts), answers, totals)


def labels_of(prompts: QuerySet[Prompt]) -> list[Labels]:
    return list(map(Labels._make, prompts.order_by("pk").values_list(*Labels._fields)))


def clusters_of(prompts: Sequence[Labels]) -> Ints:
    """Rewordings of one task are one cluster, and so are copies of one text. The last is none."""
    families = {
        each.fingerprint: each.family for each in prompts if each.family and each.fingerprint
    }
    numbers: dict[object, int] = {}
    names = (p.family or families.get(p.fingerprint) or p.fingerprint or p.pk for p in prompts)
    return np.array([*(numbers.setdefault(name, len(numbers)) for name in names), -1])
