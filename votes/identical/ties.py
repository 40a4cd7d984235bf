"""The automatic ties that come with a person's vote.

Dealing skips prompts on which a pair wrote the same text. If those were simply left out, two models
that mostly agree would look far apart. So a vote brings the ties that would have been dealt beside
it. They have its battle, voter and status, and so are undone, excluded and restored with it.
They are added when the vote is taken in, so that the voter does not wait for them.
"""

import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from django.db.models import Count, QuerySet
from django.utils import timezone

from arena.contests.models import Prompt
from votes import scheduling
from votes.identical.overlaps import Overlap, Overlaps
from votes.lots import Pair
from votes.models import Battle, Tally, Vote
from votes.tallies import retally

# So that no vote holds up other voters for long.
MOST_PER_VOTE = 500


def may_bring_ties(votes: Sequence[Vote], overlaps: Overlaps) -> list[Vote]:
    """In most arenas, none does. This reads texts, so it is best called before a transaction."""
    found = []
    for vote in votes:
        if vote.source == Vote.Source.STAFF and vote.status in Vote.STANDING and vote.prompt_id:
            twins = overlaps.twins(_pair_of(vote), vote.prompt_id)
            if overlaps.of_pair(_pair_of(vote)).identical or twins:
                found.append(vote)
    return found


def add_ties(vote: Vote, overlaps: Overlaps, revision: int) -> None:
    """Call it for one vote after another, each as soon as it has been given its revision."""
    assert vote.prompt_id is not None
    voted = _pair_of(vote)
    owed = [(voted, prompt_id) for prompt_id in _owed_for(vote, overlaps.of_pair(voted))]
    # Two models that never differ are never dealt, so they keep level with a pair that is.
    for twins in overlaps.twins(voted, vote.prompt_id):
        if _tally(twins, vote.prompt_id) < _tally(voted, vote.prompt_id):
            owed.append((twins, vote.prompt_id))
    if owed:
        ties = [_tie(vote, pair, prompt_id, overlaps, revision) for pair, prompt_id in owed]
        Vote.objects.bulk_create(ties)
        retally(_ties_of(vote).filter(status=Vote.Status.COUNTED), +1)


def take_back_ties(vote: Vote) -> None:
    """They are deleted, since nobody said anything that should stay on record."""
    retally(_ties_of(vote).filter(status=Vote.Status.COUNTED), -1)
    deleted, _ = _ties_of(vote).delete()
    if deleted:
        vote.arena.revise()


def _ties_of(vote: Vote) -> QuerySet[Vote]:
    return Vote.objects.filter(battle=vote.battle_id, source=Vote.Source.IDENTICAL)


def _pair_of(vote: Vote) -> Pair:
    low, high = sorted((vote.contestant_a_id, vote.contestant_b_id))
    return low, high


def _owed_for(vote: Vote, overlap: Overlap) -> Iterator[int]:
    """A prompt for each tie, so that identical prompts get as many votes as the others.

    People may vote on some categories far more than on others, so each keeps its own level.
    A category in which there is nothing to vote on follows the pair as a whole.
    """
    voted_on = Prompt.everything.filter(pk=vote.prompt_id or 0, status=Prompt.Status.ACTIVE)
    own = voted_on.values_list("category", flat=True).first()
    if own is None or not overlap.different[own] or vote.prompt_id in overlap.identical:
        return
    pair, dealt = _pair_of(vote), overlap.different
    votes = _votes_by_category(pair)
    beside = [pk for pk, same in overlap.identical.items() if same.category == own]
    never_dealt = [pk for pk, same in overlap.identical.items() if not dealt[same.category]]
    yield from _next_among(beside, pair, dealt[own], votes[own] or 1)
    yield from _next_among(never_dealt, pair, dealt.total(), votes.total())


def _next_among(prompts: list[int], pair: Pair, different: int, votes: int) -> list[int]:
    """Those whose turn comes with the latest of so many votes on so many different prompts."""
    if not prompts:
        return []
    rate = Fraction(len(prompts), different)
    # Always rounding down would short-change every pair and category that has few votes.
    head_start = Fraction(random.Random(f"{pair} {min(prompts)}").random())
    due = math.floor(head_start + rate * votes) - math.floor(head_start + rate * (votes - 1))
    if not due:
        return []
    tallies = dict(_tallies(pair).values_list("prompt", "votes"))
    scheduling.chance.shuffle(prompts)
    return sorted(prompts, key=lambda it: tallies.get(it, 0))[: min(due, MOST_PER_VOTE)]


def _votes_by_category(pair: Pair) -> Counter[str]:
    """Only those cast here and taken in: imported votes were not dealt around identical answers."""
    later = Vote.objects.filter(revision=Vote.JUST_ARRIVED).exclude(status=Vote.Status.RETRACTED)
    voted = Battle.objects.filter(
        low=pair[0], high=pair[1], state=Battle.State.VOTED, prompt__status=Prompt.Status.ACTIVE
    ).exclude(pk__in=later.values("battle"))
    return Counter(dict(voted.values_list("prompt__category").annotate(number=Count("*"))))


def _tallies(pair: Pair) -> QuerySet[Tally]:
    return Tally.objects.filter(low=pair[0], high=pair[1])


def _tally(pair: Pair, prompt_id: int) -> int:
    return sum(_tallies(pair).filter(prompt=prompt_id).values_list("votes", flat=True))


def _tie(vote: Vote, pair: Pair, prompt_id: int, overlaps: Overlaps, revision: int) -> Vote:
    same = overlaps.of_pair(pair).identical[prompt_id]
    return Vote(
        arena_id=vote.arena_id,
        source=Vote.Source.IDENTICAL,
        outcome=Vote.Outcome.TIE,
        status=vote.status,
        battle_id=vote.battle_id,
        voter_id=vote.voter_id,
        cast_at=timezone.now(),  # Elo goes by order of id here, and of time in an exported file
        revision=revision,
        prompt_id=prompt_id,
        contestant_a_id=pair[0],
        contestant_b_id=pair[1],
        answer_a_id=same.low_answer,
        answer_b_id=same.high_answer,
    )
