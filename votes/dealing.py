"""Choosing a voter's next battle. No query here reads the votes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee

from django.db import IntegrityError

from arena import sql
from arena.accounts.models import User
from arena.contests.models import Arena
from arena.groups.limit_reach import not_dealt_to
from votes import scheduling
from votes.fields.declining import declined_prompts
from votes.long_sources import Run, answers_seen, latest_run
from votes.lots import Pair
from votes.models import Battle
from votes.offers import Offer, Seat, battle_of, whole_offer
from votes.shared_prompts import dealable_to
from votes.turns import Turn, turn_of

PAIRS_TRIED_ALONE = 3
# Going further down the lot would make runs longer, on pairs that the schedule has little use for.
PAIRS_TRIED_IN_RUN = 6
PAIRS_COMPARED_IN_RUN = 2

_DEAL = f"""
    INSERT INTO votes_battle (
        id, arena_id, voter_id, number, prompt_id, answer_a_id, answer_b_id, low_id, high_id,
        dealt_at, state
    ) VALUES (
        %(id)s, %(arena)s, %(voter)s, %(number)s, %(prompt)s, %(a)s, %(b)s, %(low)s, %(high)s,
        %(now)s, '{Battle.State.WAITING}'
    ) ON CONFLICT DO NOTHING
"""


def next_battle(arena: Arena, voter: User, turn: Turn | None = None) -> Battle | None:
    """The battle that waits for this voter, or else a new one. None when they have seen all."""
    turn = turn or turn_of(voter, arena)
    barred = _barred(arena, voter)
    if turn.has_battle_waiting and (waiting := _waiting(arena, voter, barred)):
        return waiting
    if battle := _new(arena, voter, turn, barred):
        battle.number = turn.next_number
        if not _store(battle):
            return next_battle(arena, voter)
    return battle


def has_more_for(arena: Arena, voter: User) -> bool:
    """Whether `next_battle` would find one. It deals nothing."""
    barred = _barred(arena, voter)
    return bool(_new(arena, voter, turn_of(voter, arena), barred) or _waiting(arena, voter, barred))


def _barred(arena: Arena, voter: User) -> set[int]:
    return not_dealt_to(voter, arena).prompt_ids() | declined_prompts(voter, arena)


def _new(arena: Arena, voter: User, turn: Turn, barred: set[int]) -> Battle | None:
    category = scheduling.category_by_lot(arena)
    seat = Seat(arena, voter, barred, wanted=category.spellings if category else ())
    run = latest_run(arena.pk, voter.pk) if turn.follows_long_source else None
    return _choose(seat, scheduling.pairs_to_try(arena, turn, category), run)


def _store(battle: Battle) -> bool:
    """False if another tab was dealt one first, or an admin has just removed one of its answers."""
    try:
        return bool(
            sql.write(
                _DEAL,
                id=battle.pk,
                arena=battle.arena_id,
                voter=battle.voter_id,
                number=battle.number,
                prompt=battle.prompt_id,
                a=battle.answer_a_id,
                b=battle.answer_b_id,
                low=battle.low_id,
                high=battle.high_id,
                now=battle.dealt_at,
            )
        )
    except IntegrityError:
        return False


def _waiting(arena: Arena, voter: User, barred: set[int]) -> Battle | None:
    waiting = arena.battles.filter(voter=voter, state=Battle.State.WAITING)
    # Sorted here: the database would walk all of the voter's battles to avoid a sort.
    for battle in sorted(waiting, key=lambda battle: battle.dealt_at):
        sides = dealable_to(voter).filter(pk__in=[battle.answer_a_id, battle.answer_b_id])
        if battle.prompt_id not in barred and sides.count() == 2:
            return battle
    return None


def _choose(seat: Seat, pairs: Iterator[Pair], run: Run | None) -> Battle | None:
    if run:
        pairs, for_the_run = tee(pairs)
        step = _move_on if run.is_over else _next_in_run
        if battle := step(run, _offers(seat, islice(for_the_run, PAIRS_TRIED_IN_RUN)), seat):
            return battle
    for pair in chain(islice(pairs, PAIRS_TRIED_ALONE), _with_prompts_left(seat, pairs)):
        if battle := battle_of(pair, seat, leaving=run):
            return battle
    return None


def _offers(seat: Seat, pairs: Iterable[Pair]) -> Iterator[Offer]:
    for pair in pairs:
        if (offer := whole_offer(seat, pair)).unseen:
            yield offer


def _next_in_run(run: Run, offers: Iterator[Offer], seat: Seat) -> Battle | None:
    """Of the first pairs by lot that can go on with it, the one with more answers that are new."""
    seen = answers_seen(run, seat.arena.pk, seat.voter.pk)
    choices: list[Battle] = []
    for offer in offers:
        if prompt := offer.next_in(run, seen):
            battle = offer.battle(prompt)
            if not _repeats(battle, seen):
                return battle
            choices.append(battle)
            if len(choices) == PAIRS_COMPARED_IN_RUN:
                break
    return min(choices, key=lambda battle: _repeats(battle, seen), default=None)


def _move_on(run: Run, offers: Iterator[Offer], seat: Seat) -> Battle | None:
    """Passes over a pair that has nothing left but the run's source."""
    for offer in offers:
        prompt = offer.least_voted(leaving=run)
        if prompt.long_source != run.source:
            return offer.battle(prompt)
    return None


def _repeats(battle: Battle, seen: set[int]) -> int:
    return len(seen & {battle.answer_a_id, battle.answer_b_id})


def _with_prompts_left(seat: Seat, pairs: Iterator[Pair]) -> Iterator[Pair]:
    """Looking at more each time bounds the queries for a voter who has seen almost everything."""
    size = 8
    while some := list(islice(pairs, size)):
        yield from _those_with_prompts_left(seat, some)
        size *= 8


def _those_with_prompts_left(seat: Seat, pairs: Sequence[Pair]) -> Iterator[Pair]:
    lows, highs = {low for low, _ in pairs}, {high for _, high in pairs}
    answers = dealable_to(seat.voter).filter(contestant__in=lows | highs)
    answered: defaultdict[int, set[int]] = defaultdict(set)
    for contestant_id, prompt_id in answers.values_list("contestant", "prompt"):
        if prompt_id not in seat.barred:
            answered[contestant_id].add(prompt_id)
    dealt = Battle.objects.filter(voter=seat.voter, low__in=lows, high__in=highs)
    seen = set(dealt.values_list("low", "high", "prompt"))
    for low, high in pairs:
        if any((low, high, prompt) not in seen for prompt in answered[low] & answered[high]):
            yield low, high
