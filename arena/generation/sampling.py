"""A few prompts to fetch first, to see that the models and prompts work before paying for all."""

from collections import Counter
from datetime import datetime
from itertools import islice

from django.db.models import Count, Min, QuerySet

from arena.contests.models import Arena, Prompt
from arena.generation import planning
from arena.generation.calls import AnswerCall

# The page offers a sample of this size, once so many prompts are waiting.
OFFERED_PROMPTS, MANY_PROMPTS = 10, 30


def is_worth_offering(arena: Arena) -> bool:
    return planning.waiting_prompts(arena)[:MANY_PROMPTS].count() == MANY_PROMPTS


def sample_calls(arena: Arena, size: int, retry_before: datetime | None = None) -> list[AnswerCall]:
    """All the missing calls for so many prompts.

    Fingerprints are as good as a lot, and give the estimate and the run the same prompts.
    """
    waiting = planning.waiting_prompts(arena, retry_before)
    in_order = waiting.order_by("fingerprint", "pk").values_list("pk", flat=True)
    chosen: list[int] = []
    for category, places in _places(waiting, size).items():
        chosen += in_order.filter(category=category)[:places]
    return planning.missing_calls(arena, retry_before, among=chosen)


def _places(prompts: QuerySet[Prompt], size: int) -> Counter[str]:
    """How many each category gets. They take turns, the largest first."""
    categories = prompts.values_list("category").annotate(number=Count("pk"))
    categories = categories.alias(first=Min("fingerprint"), oldest=Min("pk"))
    sizes = dict(list(categories.order_by("-number", "first", "oldest"))[:size])
    turns = range(max(sizes.values(), default=0))
    in_turn = (category for turn in turns for category, number in sizes.items() if number > turn)
    return Counter(islice(in_turn, min(size, sum(sizes.values()))))
