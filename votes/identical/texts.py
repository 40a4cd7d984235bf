"""Telling whether answers read the same, once reasoning and outer blank space are gone."""

import json
from collections import defaultdict
from collections.abc import Hashable

from django.db.models import QuerySet

from arena import sql
from arena.contests.models import Answer, fingerprint
from arena.text.reasoning import strip_reasoning
from votes.importing.pieces import pieces

TEXTS_AT_ONCE = 500

_TWO_ANSWERS = "FROM contests_answer mine, contests_answer theirs"
_TEXTS = f"""
    SELECT mine.turns, theirs.turns {_TWO_ANSWERS}
    WHERE mine.id = %(one)s AND theirs.id = %(other)s
"""
# An index holds the lengths, so most texts are never read.
_OF_ONE_LENGTH = f"""
    SELECT mine.prompt_id, mine.turns, theirs.turns {_TWO_ANSWERS}
    WHERE mine.contestant_id = %(one)s AND theirs.contestant_id = %(other)s
      AND mine.is_standing AND theirs.is_standing
      AND mine.prompt_id = theirs.prompt_id AND mine.length = theirs.length
"""


def identical_prompts(one: int, other: int) -> set[int]:
    """The prompts to which these two contestants gave the same text."""
    alike = sql.rows(_OF_ONE_LENGTH, one=one, other=other)
    return {prompt for prompt, mine, theirs in alike if _read_the_same(mine, theirs)}


def wrote_the_same(one_answer_id: int, other_answer_id: int) -> bool:
    texts = sql.rows(_TEXTS, one=one_answer_id, other=other_answer_id)
    return any(_read_the_same(mine, theirs) for mine, theirs in texts)


def _read_the_same(one: str, other: str) -> bool:
    """Each is an answer's turns, as JSON."""
    return one == other or _visible(one) == _visible(other)


def _visible(stored: str) -> list[str]:
    return [strip_reasoning(turn) for turn in json.loads(stored)]


def text_marks(answers: QuerySet[Answer]) -> dict[int, Hashable]:
    """By id. Two answers to one prompt have the same mark if they read the same.

    Texts are read only where they differ as stored and yet have the same visible length.
    """
    of_one_length: defaultdict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    for pk, prompt, length, stored in answers.values_list("pk", "prompt", "length", "fingerprint"):
        of_one_length[prompt, length][pk] = stored
    marks: dict[int, Hashable] = {}
    in_doubt: list[int] = []
    for group in of_one_length.values():
        marks.update(group)
        if len(set(group.values())) > 1:
            in_doubt += group
    for ids in pieces(in_doubt, TEXTS_AT_ONCE):
        for pk, turns in Answer.everything.filter(pk__in=ids).values_list("pk", "turns"):
            if turns:  # An erased answer's fingerprint goes by how it read.
                marks[pk] = as_seen(turns)
    return marks


def as_seen(turns: list[str]) -> str:
    return fingerprint([strip_reasoning(turn) for turn in turns])
