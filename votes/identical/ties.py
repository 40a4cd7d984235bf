"""The automatic ties that come with a person's vote.

Dealing skips prompts on which a pair wrote the same text. If those were simply left out, two models
that mostly agree would look far apart. So a vote brings the ties that would have been dealt beside
it. They have its battle, voter and status, and so are undone, excluded and restored with it.
"""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from fractions import Fraction
from typing import Any

from django.db.models import Count, QuerySet

from arena.contests.models import Answer, Prompt
from arena.prepared import prepared
from votes import scheduling
from votes.identical.texts import identical_prompts, wrote_the_same
from votes.models import Battle, Tally, Vote
from votes.scheduling import Pair
from votes.tallies import retally

# So that no vote holds up other voters for long.
MOST_PER_VOTE = 500


def add_ties(vote: Vote) -> None:
    """Call it in the transaction that stores the vote, once that is tallied."""
    assert vote.prompt_id is not None
    low, high = sorted((vote.contestant_a_id, vote.contestant_b_id))
    ties = []
    if identical := identical_prompts(low, high):
        shared = _SharedPrompts((low, high), identical)
        ties += [shared.tie(vote, prompt) for prompt in shared.owed_for(vote.prompt_id)]
    ties += _between_twins(vote, (low, high), vote.prompt_id)
    Vote.objects.bulk_create(ties)
    if ties:
        retally(_ties_of(vote).filter(status=Vote.Status.COUNTED), +1)


def take_back_ties(vote: Vote) -> None:
    """They are deleted, since nobody said anything that should stay on record."""
    retally(_ties_of(vote).filter(status=Vote.Status.COUNTED), -1)
    deleted, _ = _ties_of(vote).delete()
    if deleted:
        vote.arena.revise()


def _ties_of(vote: Vote) -> QuerySet[Vote]:
    return Vote.objects.filter(battle=vote.battle_id, source=Vote.Source.IDENTICAL)


class _SharedPrompts:
    """The prompts in use that both models of a pair have answered."""

    def __init__(self, pair: Pair, identical: Collection[int]) -> None:
        self._pair = pair
        self._answers: defaultdict[int, dict[int, int]] = defaultdict(dict)
        self._category: dict[int, str] = {}
        for prompt, category, contestant, pk in _answers_by(pair):
            self._answers[prompt][contestant], self._category[prompt] = pk, category
        shared = {prompt for prompt, sides in self._answers.items() if len(sides) == 2}
        self.identical, self.different = (
            shared.intersection(identical),
            shared.difference(identical),
        )

    def owed_for(self, voted_on: int) -> list[int]:
        """A prompt for each tie, so that identical prompts get as many votes as the others.

        People may vote on some categories far more than on others, so each keeps its own level.
        A category in which there is nothing to vote on follows the pair as a whole.
        """
        if voted_on not in self.different:
            return []
        dealt = Counter(self._category[prompt] for prompt in self.different)
        votes, own = dict(_votes_by_category(*self._pair)), self._category[voted_on]
        beside = [prompt for prompt in self.identical if self._category[prompt] == own]
        never_dealt = [prompt for prompt in self.identical if not dealt[self._category[prompt]]]
        return [
            *self._next_among(beside, dealt[own], votes.get(own, 1)),
            *self._next_among(never_dealt, dealt.total(), sum(votes.values())),
        ]

    def _next_among(self, prompts: list[int], different: int, votes: int) -> list[int]:
        """Those whose turn comes with the latest of so many votes on so many different prompts."""
        if not prompts:
            return []
        rate = Fraction(len(prompts), different)
        # Always rounding down would short-change every pair and category that has few votes.
        head_start = Fraction(random.Random(f"{self._pair} {min(prompts)}").random())
        due = math.floor(head_start + rate * votes) - math.floor(head_start + rate * (votes - 1))
        tallies = dict(_tallies(*self._pair))
        scheduling.chance.shuffle(prompts)
        return sorted(prompts, key=lambda it: tallies.get(it, 0))[: min(due, MOST_PER_VOTE)]

    def tie(self, vote: Vote, prompt: int) -> Vote:
        low, high = self._pair
        return Vote(
            arena_id=vote.arena_id,
            source=Vote.Source.IDENTICAL,
            outcome=Vote.Outcome.TIE,
            status=vote.status,
            battle_id=vote.battle_id,
            voter_id=vote.voter_id,
            cast_at=vote.cast_at,
            revision=vote.revision,
            prompt_id=prompt,
            contestant_a_id=low,
            contestant_b_id=high,
            answer_a_id=self._answers[prompt][low],
            answer_b_id=self._answers[prompt][high],
        )


def _between_twins(vote: Vote, voted: Pair, prompt: int) -> Iterator[Vote]:
    """Two models that never differ are never dealt, so they keep level with a pair that is."""
    for pair in _with_the_same_text(voted, prompt):
        if dict(_tallies(*pair)).get(prompt, 0) < dict(_tallies(*voted)).get(prompt, 0):
            shared = _SharedPrompts(pair, identical_prompts(*pair))
            if prompt in shared.identical and not shared.different:
                yield shared.tie(vote, prompt)


def _with_the_same_text(voted: Pair, prompt: int) -> list[Pair]:
    """Pairs of one of these models and a third, whose answers to this prompt read the same."""
    lengths = dict(_lengths(prompt))
    return [
        (min(own, third), max(own, third))
        for own in voted
        for third in lengths.keys() - voted
        if lengths[third] == lengths.get(own) and wrote_the_same(own, third, prompt)
    ]


@prepared
def _answers_by(contestant_ids: Collection[int]) -> QuerySet[Answer, Any]:
    answers = Answer.objects.dealable().filter(contestant__in=contestant_ids)
    return answers.values_list("prompt", "prompt__category", "contestant", "pk")


@prepared
def _lengths(prompt_id: int) -> QuerySet[Answer, Any]:
    answers = Answer.everything.filter(prompt=prompt_id, is_standing=True)
    return answers.values_list("contestant", "length")


@prepared
def _votes_by_category(low: int, high: int) -> QuerySet[Battle, Any]:
    """Only those cast here: imported votes were not dealt around identical answers."""
    voted = Battle.objects.filter(
        low=low, high=high, state=Battle.State.VOTED, prompt__status=Prompt.Status.ACTIVE
    )
    return voted.values_list("prompt__category").annotate(number=Count("*"))


@prepared
def _tallies(low: int, high: int) -> QuerySet[Tally, Any]:
    return Tally.objects.filter(low=low, high=high).values_list("prompt", "votes")
