"""A choice for each category, where a small one borrows from the others."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from arena.contests.models import Arena
from ratings.refit.decisions import Question, choice_among, on_offer
from ratings.refit.spellings import as_first_spelt
from ratings.refit.stored_votes import StoredVotes
from ratings.refit.weighting import Weighting, zero_weighted
from ratings.stats import Ratings
from ratings.stats.board import fit_board
from ratings.stats.by_category import borrowing
from ratings.stats.comparisons import subset
from ratings.stats.records import MIN_PROMPTS
from ratings.stats.results import Choice, Plausible

MOST_CATEGORIES = 30
# With so many votes on each prompt, what doubt is left comes from the prompts being few.
ENOUGH_VOTES_A_PROMPT = 40


@dataclass(frozen=True, eq=False)
class Category:
    name: str
    """Empty for the prompts that have none."""
    spellings: list[str]
    votes: int
    prompts: int
    plausible: Plausible
    choice: Choice

    @property
    def needs_prompts(self) -> bool:
        is_used_up = self.votes >= ENOUGH_VOTES_A_PROMPT * self.prompts
        return not self.choice.safe and (self.prompts < MIN_PROMPTS or is_used_up)

    @property
    def needs_votes(self) -> bool:
        return not (self.choice.safe or self.needs_prompts)


def category_names(stored: StoredVotes) -> list[str]:
    """Those with a prompt that is in use or has votes, the largest first. Not those weighted 0."""
    arena, voted = stored.arena, set(stored.voted_on())
    left_out = zero_weighted(arena) if arena.weight_by == Arena.WeightBy.CATEGORY else set()
    names = as_first_spelt(each.category for each in stored.prompts)
    sizes: Counter[str] = Counter()
    for index, (prompt, name) in enumerate(zip(stored.prompts, names, strict=True)):
        if (prompt.counts_as_in_use or index in voted) and name.casefold() not in left_out:
            sizes[name] += 1
    return [name for name, _ in sizes.most_common()]


def categories_of(
    stored: StoredVotes, weighting: Weighting | None, overall: Ratings, question: Question
) -> list[Category]:
    """In the order of the alphabet. Empty unless there are two. `overall` must have a choice."""
    names = sorted(category_names(stored)[:MOST_CATEGORIES], key=lambda it: (not it, it.casefold()))
    if len(names) < 2 or overall.plausible is None:
        return []
    spellings: defaultdict[str, set[str]] = defaultdict(set)
    open_tasks: defaultdict[str, set[str]] = defaultdict(set)
    for prompt in stored.prompts:
        spellings[prompt.category.casefold()].add(prompt.category)
        if prompt.counts_as_in_use:
            open_tasks[prompt.category.casefold()].add(prompt.family or prompt.fingerprint)
    fits = {name: _fit(stored, weighting, spellings[name.casefold()]) for name in names}
    offered, categories = on_offer(overall, question), []
    for name, borrowed in borrowing(overall.plausible.among(offered), fits).items():
        categories.append(
            Category(
                name=name,
                spellings=sorted(spellings[name.casefold()]),
                votes=fits[name].total_votes,
                prompts=max(fits[name].prompts, len(open_tasks[name.casefold()])),
                plausible=borrowed,
                choice=choice_among(borrowed, question),
            )
        )
    return categories


def _fit(stored: StoredVotes, weighting: Weighting | None, spellings: set[str]) -> Ratings:
    rows = stored.on_prompts([each.category in spellings for each in stored.prompts])
    if not weighting:
        return fit_board(subset(stored.evidence.comparisons, rows))
    rows &= weighting.counts
    weight = weighting.weights[weighting.group[rows]]
    return fit_board(subset(stored.evidence.comparisons, rows), weight=weight)
