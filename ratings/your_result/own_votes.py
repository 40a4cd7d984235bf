"""One person's votes in an arena, and what they add up to."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from arena.accounts.models import User
from arena.contests.models import Arena, Contestant
from ratings.stats.comparisons import Comparisons
from ratings.stats.favourite import Taste, taste_of
from votes.models import Vote

SCORES = {Vote.Outcome.A.value: 1.0, Vote.Outcome.B.value: 0.0}
# If one model has more of a person's wins or losses than this, they can tell its answers.
TELLING_SHARE = 0.75


class OwnVote(NamedTuple):
    a: int
    b: int
    outcome: str
    prompt: int


class Preference(NamedTuple):
    winner: int
    loser: int
    prompt: int


@dataclass(frozen=True)
class Record:
    """How one model did in this person's votes."""

    model: Contestant
    won: int
    lost: int
    tied: int
    both_bad: int

    @property
    def met(self) -> int:
        return self.won + self.lost + self.tied + self.both_bad


def own_votes(arena: Arena, voter: User) -> list[OwnVote]:
    """Excluded votes are among them, so that nothing tells a voter that they were excluded."""
    mine = arena.votes.not_automatic().filter(voter=voter, status__in=Vote.STANDING)
    rows = mine.values_list("contestant_a", "contestant_b", "outcome", "prompt")
    return list(map(OwnVote._make, rows))


def preferences(votes: list[OwnVote]) -> list[Preference]:
    """The votes that picked a side."""
    for_a = [Preference(it.a, it.b, it.prompt) for it in votes if it.outcome == Vote.Outcome.A]
    for_b = [Preference(it.b, it.a, it.prompt) for it in votes if it.outcome == Vote.Outcome.B]
    return for_a + for_b


def taste_and_records(arena: Arena, votes: list[OwnVote]) -> tuple[Taste, list[Record]]:
    """The records are in the order of the taste."""
    models = Contestant.everything.filter(arena=arena).in_bulk()
    taste = taste_of(
        Comparisons.from_names(
            [models[vote.a].name for vote in votes],
            [models[vote.b].name for vote in votes],
            [SCORES.get(vote.outcome, 0.5) for vote in votes],
            prompt=[vote.prompt for vote in votes],
        )
    )
    by_name = {model.name: model for model in models.values()}
    return taste, [_record(by_name[name], votes) for name in taste.order]


def _record(model: Contestant, votes: list[OwnVote]) -> Record:
    as_a = Counter(vote.outcome for vote in votes if vote.a == model.pk)
    as_b = Counter(vote.outcome for vote in votes if vote.b == model.pk)
    return Record(
        model,
        won=as_a[Vote.Outcome.A] + as_b[Vote.Outcome.B],
        lost=as_a[Vote.Outcome.B] + as_b[Vote.Outcome.A],
        tied=(as_a + as_b)[Vote.Outcome.TIE],
        both_bad=(as_a + as_b)[Vote.Outcome.BOTH_BAD],
    )


def prompts_given_away(votes: list[OwnVote]) -> list[int]:
    """Totals name no answer's author, unless nearly all that were chosen or rejected have one.

    Counting every prompt as seen would leave a reopened arena without voters.
    """
    picked = preferences(votes)
    wins = Counter(each.winner for each in picked)
    losses = Counter(each.loser for each in picked)
    most = max([*wins.values(), *losses.values()], default=0)
    return [each.prompt for each in picked] if most > TELLING_SHARE * len(picked) else []
