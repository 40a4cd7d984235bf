"""An admin's weights, applied to stored votes."""

from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from arena.contests.models import Arena
from ratings.refit.boards import Board, WeightedGroup, Weights
from ratings.refit.spellings import as_first_spelt
from ratings.refit.stored_votes import StoredVotes
from ratings.stats.arrays import Bools, Floats, Ints
from votes.models import VoteQuerySet
from votes.privacy.holding_back import for_figures


@dataclass(frozen=True, eq=False)
class Weighting:
    by: str
    labels: list[str]
    """Ends with "", for the prompts that have none."""
    weights: Floats
    group: Ints
    """Each vote's index into `labels` and `weights`."""
    votes: Floats

    @property
    def counts(self) -> Bools:
        """Which votes weigh more than 0."""
        counts: Bools = self.weights[self.group] > 0
        return counts

    def described(self, stored: StoredVotes) -> Weights:
        shares = self.weights * self.votes / (self.weights @ self.votes)
        groups = []
        for index in np.flatnonzero(self.votes):
            weight, share = float(self.weights[index]), round(float(shares[index]), 4)
            groups.append(WeightedGroup(label=self.labels[index], weight=weight, share=share))
        votes = stored.evidence.comparisons
        seats, counts = len(votes.models), self.counts
        has_votes, is_rated = np.zeros((2, seats), dtype=np.bool_)
        for side in (votes.a, votes.b):
            has_votes[side] = is_rated[side[counts]] = True
        unrated = np.flatnonzero(has_votes & ~is_rated)
        return Weights(
            by=self.by,
            groups=groups,
            votes_left_out=int(self.votes[self.weights == 0].sum()),
            models_left_out=sorted(votes.models[each] for each in unrated),
        )


def saved_weights(arena: Arena) -> dict[str, float]:
    """By the label in lower case. Release 0.1 kept one for each spelling, and the first holds."""
    saved: dict[str, float] = {}
    for label, weight in sorted(arena.weights.items()):
        saved.setdefault(label.casefold(), float(weight))
    return saved


def on_labels(arena: Arena, by: str, labels: set[str]) -> Q:
    """Picks the votes on prompts with these lower-case labels, however they are spelt."""
    spellings = arena.prompts.values_list(by, flat=True).distinct()
    return Q(**{f"prompt__{by}__in": [each for each in spellings if each.casefold() in labels]})


def are_all_votes_on(arena: Arena, by: str, labels: set[str]) -> bool:
    votes = for_figures(arena, arena.votes.counted())
    if not (labels and votes.exists()):
        return False
    return not votes.exclude(on_labels(arena, by, labels)).exists()


def zero_weighted(arena: Arena) -> set[str]:
    """Labels in lower case."""
    return {label for label, weight in saved_weights(arena).items() if not weight}


def weighting_of(stored: StoredVotes) -> Weighting | None:
    """None where the weights would change nothing, or leave nothing."""
    arena = stored.arena
    if not arena.weight_by:
        return None
    of_prompt = as_first_spelt(getattr(each, arena.weight_by) for each in stored.prompts)
    labels = [*sorted(set(of_prompt) - {""}), ""]
    index = {label: number for number, label in enumerate(labels)}
    group = np.array([index[label] for label in [*of_prompt, ""]])[stored.prompt]
    saved = saved_weights(arena)
    weights = np.array([saved.get(label.casefold(), 1.0) for label in labels])
    votes = np.bincount(group, stored.evidence.comparisons.count, len(labels)).astype(float)
    if len(set(weights[votes > 0])) < 2:
        return None
    return Weighting(arena.weight_by, labels, weights, group, votes)


def votes_on_board(arena: Arena, board: Board) -> VoteQuerySet:
    """The counted votes, less any that this board leaves out for weighing 0."""
    votes = for_figures(arena, arena.votes.counted())
    if not (weights := board.get("weights")) or not weights["votes_left_out"]:
        return votes
    zero = {each["label"].casefold() for each in weights["groups"] if not each["weight"]}
    return votes.exclude(on_labels(arena, weights["by"], zero))
