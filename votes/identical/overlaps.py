"""Where an arena's models wrote the same text. It holds until the arena is next edited."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from arena.contests.models import Answer, Arena
from votes.identical.texts import identical_prompts, text_marks
from votes.lots import Pair

ARENAS_REMEMBERED, PAIRS_REMEMBERED, PROMPTS_REMEMBERED = 64, 1024, 2048


class SameText(NamedTuple):
    category: str
    low_answer: int
    high_answer: int


@dataclass(frozen=True)
class Overlap:
    """Of the prompts in use that both models of a pair have answered."""

    identical: dict[int, SameText] = field(default_factory=dict)
    """By prompt id."""
    different: Counter[str] = field(default_factory=Counter)
    """How many other prompts each category has. They are not counted if none is identical."""


class Overlaps:
    def __init__(self) -> None:
        self.of_pair = lru_cache(PAIRS_REMEMBERED)(_overlap)
        self._alike_on = lru_cache(PROMPTS_REMEMBERED)(_models_alike_on)

    def twins(self, voted: Pair, prompt_id: int) -> list[Pair]:
        """Pairs of one of these models and a third that never differ, and have this prompt."""
        pairs = [
            (min(own, third), max(own, third))
            for alike in self._alike_on(prompt_id)
            for own in alike.intersection(voted)
            for third in sorted(alike.difference(voted))
        ]
        return [pair for pair in pairs if self._never_differ(pair, prompt_id)]

    def _never_differ(self, pair: Pair, prompt_id: int) -> bool:
        overlap = self.of_pair(pair)
        return prompt_id in overlap.identical and not overlap.different


def overlaps_in(arena: Arena) -> Overlaps:
    return _remembered(arena.pk, arena.created_at, arena.edited_revision)


@lru_cache(ARENAS_REMEMBERED)
def _remembered(arena_id: int, created_at: datetime, edited_revision: int) -> Overlaps:
    """The date tells it from an erased arena that had the same id."""
    return Overlaps()


def _overlap(pair: Pair) -> Overlap:
    overlap = Overlap()
    if not (identical := identical_prompts(*pair)):
        return overlap
    answers = Answer.objects.comparable().filter(contestant__in=pair).order_by("contestant")
    sides = defaultdict(list)
    for prompt_id, category, pk in answers.values_list("prompt", "prompt__category", "pk"):
        sides[prompt_id, category].append(pk)
    for (prompt_id, category), answer_ids in sorted(sides.items()):
        if len(answer_ids) < 2:
            continue
        if prompt_id in identical:
            overlap.identical[prompt_id] = SameText(category, *answer_ids)
        else:
            overlap.different[category] += 1
    return overlap


def _models_alike_on(prompt_id: int) -> list[set[int]]:
    """Each set has two or more models, not paused, whose answers to it read the same."""
    answers = Answer.everything.filter(prompt=prompt_id, is_standing=True, contestant__paused=False)
    marks, by_mark = text_marks(answers), defaultdict(set)
    for pk, contestant_id in answers.values_list("pk", "contestant"):
        by_mark[marks.get(pk, pk)].add(contestant_id)
    return [models for models in by_mark.values() if len(models) > 1]
