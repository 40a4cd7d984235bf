"""What an arena is asked to decide, read from its settings and its models."""

from arena.contests.models import Contestant
from ratings.refit.decisions import Question
from ratings.refit.stored_votes import StoredVotes
from ratings.refit.totals import Totals
from ratings.stats import Ratings
from ratings.stats.choice import tolerance_of
from ratings.stats.outlook import PLENTY_OF_PROMPTS

# Costs are estimates, and a smaller saving is no reason to change models.
LEAST_SAVING = 0.1


def question_of(stored: StoredVotes, ratings: Ratings) -> Question:
    arena, contestants = stored.arena, stored.contestants
    current = next((each for each in contestants if each.in_use_today), None)
    unrated = [each for each in contestants if each.name not in ratings.models]
    answered = stored.totals.with_dealable_answers if unrated else ()
    return Question(
        tolerance=tolerance_of(arena.gap_that_matters),
        prompts=_prompts(stored.totals, ratings),
        paused={each.name for each in contestants if each.paused},
        waiting={each.name for each in unrated if each.pk in answered and not each.is_staff},
        staff=next((each.name for each in contestants if each.is_staff), None),
        current=current.name if current else None,
        cheaper=cheaper_than(current.name, contestants, stored.totals) if current else (),
    )


def _prompts(totals: Totals, ratings: Ratings) -> int:
    """Those that have votes, or those that can get some."""
    if ratings.prompts >= PLENTY_OF_PROMPTS:
        return ratings.prompts
    return max(ratings.prompts, totals.dealable_tasks)


def cheaper_than(model: str, contestants: list[Contestant], totals: Totals) -> list[str]:
    """The cheapest first."""
    costs = {it.name: cost for it in contestants if (cost := totals.mean_cost(it)) is not None}
    limit = (1 - LEAST_SAVING) * costs.get(model, 0)
    return sorted((name for name in costs if costs[name] < limit), key=lambda name: costs[name])
