"""The order in which to try pairs of contestants, and the category to try them on."""

import itertools
import math
import random
from collections.abc import Collection, Iterator, Sequence

from django.db.models import Exists, OuterRef

from arena.contests.models import Answer, Arena, Contestant, Prompt
from votes.lots import Lot, Pair, pair_with, tickets
from votes.models import CategorySchedule, Schedule
from votes.turns import Turn

QUICK_DRAWS = 40

# Staff answer few prompts, so their rating stays in doubt, and the schedule would chase it.
STAFF_SHARE = 0.1

# Not seeded, and not predictable from earlier draws: a voter must not be able to guess sides.
chance: random.Random = random.SystemRandom()


def category_by_lot(arena: Arena) -> CategorySchedule | None:
    """None for the share of the battles that follows the arena's own schedule."""
    if arena.goal != Arena.Goal.CATEGORIES:
        return None
    lot = chance.random()
    for pk, share in arena.category_schedules.values_list("pk", "share"):
        if (lot := lot - share) < 0:
            return CategorySchedule.objects.filter(pk=pk).first()  # A refit may have replaced it.
    return None


def pairs_to_try(arena: Arena, turn: Turn, category: CategorySchedule | None) -> Iterator[Pair]:
    """Every (low, high) pair that may have answers, without replacement by the schedule's weights.

    The first nearly always serves, so the weights are only read once the tickets have failed.
    """
    lot = turn.lot
    if category:
        lot = Lot.stored(category.lot, category.contestant_ids, category.top_share)
    models = turn.model_ids - _without_answers(turn.model_ids, lot)
    everyone = models | turn.staff_ids
    tried: set[Pair] = set()
    pair_count = math.comb(len(everyone), 2)
    for _ in range(QUICK_DRAWS):
        if len(tried) == pair_count:
            return
        if turn.staff_ids and (len(models) < 2 or chance.random() < STAFF_SHARE):
            pair: Pair | None = pair_with(turn.staff_ids, everyone, chance)
        else:
            pair = lot.draw(models, chance)
        if pair and pair not in tried:
            tried.add(pair)
            yield pair
    for pair in pairs_by_lot(arena, list(everyone), category, turn.staff_ids):
        if pair not in tried:
            yield pair


def _without_answers(model_ids: frozenset[int], lot: Lot) -> set[int]:
    """Of those that the schedule leaves out. Files of votes can name hundreds of such models."""
    if not (lot.tickets and (unscheduled := model_ids - lot.scheduled)):
        return set()
    answers = Answer.everything.filter(contestant=OuterRef("pk"), is_standing=True, is_blank=False)
    answers = answers.filter(prompt__status=Prompt.Status.ACTIVE)
    without = Contestant.everything.filter(~Exists(answers), pk__in=unscheduled)
    return set(without.values_list("pk", flat=True))


def pairs_by_lot(
    arena: Arena,
    contestant_ids: Sequence[int],
    category: CategorySchedule | None = None,
    staff_ids: Collection[int] = (),
) -> list[Pair]:
    """Every (low, high) pair, drawn without replacement by the schedule's weights."""
    weights: dict[Pair, float] = {}
    if schedule := category or Schedule.objects.filter(arena=arena).first():
        scheduled = itertools.combinations(schedule.contestant_ids, 2)
        weights = dict(zip(scheduled, schedule.weights, strict=True))
    # A pair that the last refit did not know has a newcomer in it.
    newcomer = max(weights.values(), default=1.0)
    pairs = itertools.combinations(sorted(contestant_ids), 2)
    weights = {pair: weights.get(pair, newcomer) for pair in pairs}
    if staff_ids:
        weights |= _weights_with_staff(weights, set(staff_ids))
    draw = random.Random(chance.getrandbits(128))
    return sorted(weights, key=lambda pair: draw.expovariate(weights[pair]))


def _weights_with_staff(weights: dict[Pair, float], staff_ids: set[int]) -> dict[Pair, float]:
    theirs = [pair for pair in weights if staff_ids.intersection(pair)]
    others = sum(weights[pair] for pair in weights.keys() - theirs) or 1.0
    return {pair: others * STAFF_SHARE / (1 - STAFF_SHARE) / len(theirs) for pair in theirs}


def save_schedule(
    arena: Arena,
    contestant_ids: Sequence[int],
    weights: Sequence[float],
    categories: Sequence[CategorySchedule] = (),
) -> None:
    schedule = Schedule(arena=arena, contestant_ids=list(contestant_ids), weights=list(weights))
    _fill_lot(schedule)
    schedule.save()
    for category in categories:
        _fill_lot(category)
    arena.category_schedules.all().delete()
    CategorySchedule.objects.bulk_create(categories)


def _fill_lot(schedule: Schedule | CategorySchedule) -> None:
    schedule.lot = tickets(schedule.contestant_ids, schedule.weights, chance)
    if schedule.weights:
        schedule.top_share = max(schedule.weights) / sum(schedule.weights)
