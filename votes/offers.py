"""Choosing the prompt on which to deal a pair."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from arena.accounts.models import User
from arena.contests.models import Arena
from votes import scheduling
from votes.identical.texts import identical_prompts, wrote_the_same
from votes.long_sources import MOST_SHOWINGS, Run, Shares
from votes.lots import Pair
from votes.models import Battle
from votes.shared_prompts import (
    LONGER_STRETCHES,
    SHORT_STRETCH,
    SharedPrompt,
    all_shared,
    some_shared,
)

# Among fewer, the prompt with the fewest votes would be little better than any.
ENOUGH_TO_CHOOSE_FROM = 4


@dataclass(frozen=True)
class Seat:
    """Who is being dealt to, and what is to be dealt to them."""

    arena: Arena
    voter: User
    barred: Collection[int]
    """The prompts that are limited to another group, or not this voter's field."""
    wanted: Collection[str] = ()
    """The spellings of the category that was drawn, if one was."""


class Offer:
    """What one pair has for one voter."""

    def __init__(self, seat: Seat, pair: Pair, shared: Sequence[SharedPrompt]) -> None:
        self._seat, self._pair = seat, pair
        self._shared = [each for each in shared if each.id not in seat.barred]
        self.unseen = [each for each in self._shared if not each.is_seen]

    def wanted_among(self, prompts: Sequence[SharedPrompt]) -> list[SharedPrompt]:
        return [each for each in prompts if each.category in self._seat.wanted]

    def least_voted(self, leaving: Run | None = None) -> SharedPrompt:
        """One of the wanted prompts if any is left, and on another source than the last run's."""
        prompts = self.wanted_among(self.unseen) or self.unseen
        if leaving:
            prompts = [each for each in prompts if each.long_source != leaving.source] or prompts
        prompts = _with_fewest_votes(prompts)
        if not any(each.long_source for each in prompts):
            return scheduling.chance.choice(prompts)
        weights = self._shares(prompts[0]).weights_to_start([each.id for each in prompts])
        return scheduling.chance.choices(prompts, weights)[0]

    def next_in(self, run: Run, seen_answers: set[int]) -> SharedPrompt | None:
        """A prompt on the run's source, unless this pair has had its share of those."""
        # One vote more than the least is made up for by the next draws. Many would not be.
        most_votes = min(each.votes for each in self.unseen) + 1
        prompts = [
            each
            for each in self.unseen
            if each.long_source == run.source
            and each.votes <= most_votes
            and all(run.showings[answer] < MOST_SHOWINGS for answer in _sides(each))
        ]
        if not (prompts := self.wanted_among(prompts) or prompts):
            return None
        repeats = {each: len(seen_answers.intersection(_sides(each))) for each in prompts}
        fewest = min(repeats.values())
        newest = [each for each in prompts if repeats[each] == fewest]
        prompt = scheduling.chance.choice(_with_fewest_votes(newest))
        return prompt if self._shares(prompt).has_room_for(prompt.id) else None

    def battle(self, prompt: SharedPrompt) -> Battle:
        """Unsaved, with its sides drawn."""
        a, b = scheduling.chance.sample(_sides(prompt), 2)
        low, high = self._pair
        return Battle(
            arena=self._seat.arena,
            voter=self._seat.voter,
            prompt_id=prompt.id,
            answer_a_id=a,
            answer_b_id=b,
            low_id=low,
            high_id=high,
        )

    def _shares(self, prompt: SharedPrompt) -> Shares:
        """A category that is dealt more on purpose is only compared with itself."""
        is_wanted = prompt.category in self._seat.wanted
        prompts = self.wanted_among(self._shared) if is_wanted else self._shared
        sources = {each.id: each.long_source for each in prompts}
        return Shares(sources, {each.id: each.votes for each in prompts})


def _sides(prompt: SharedPrompt) -> list[int]:
    return [prompt.low_answer, prompt.high_answer]


def _with_fewest_votes(prompts: Sequence[SharedPrompt]) -> list[SharedPrompt]:
    fewest = min(each.votes for each in prompts)
    return [each for each in prompts if each.votes == fewest]


def whole_offer(seat: Seat, pair: Pair) -> Offer:
    """From all of the pair's prompts, which the shares of long sources are worked out from."""
    shared = all_shared(pair, seat.voter)
    if any(each.may_read_the_same for each in shared):
        identical = identical_prompts(*pair)
        shared = [each for each in shared if each.id not in identical]
    return Offer(seat, pair, shared)


def battle_of(pair: Pair, seat: Seat, leaving: Run | None) -> Battle | None:
    """On the least voted of a stretch of its prompts. None if the voter has had it on them all."""
    offer = None if leaving else _offer_from_a_stretch(seat, pair)
    if offer:
        if not offer.unseen:
            return None
        prompt = offer.least_voted()
        if not (prompt.may_read_the_same and wrote_the_same(*_sides(prompt))):
            return offer.battle(prompt)
    offer = whole_offer(seat, pair)
    return offer.battle(offer.least_voted(leaving)) if offer.unseen else None


def _offer_from_a_stretch(seat: Seat, pair: Pair) -> Offer | None:
    """None if it takes the whole offer to choose well."""
    for size in LONGER_STRETCHES if seat.wanted else (SHORT_STRETCH, *LONGER_STRETCHES):
        shared, is_all = some_shared(pair, seat.voter, size)
        offer = Offer(seat, pair, shared)
        if any(each.long_source for each in offer.unseen):
            return None
        suitable = offer.wanted_among(offer.unseen) if seat.wanted else offer.unseen
        if is_all or len(suitable) >= ENOUGH_TO_CHOOSE_FROM:
            return offer
    return None
