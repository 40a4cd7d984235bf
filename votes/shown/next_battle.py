"""The reply to a vote, from a stencil: rendering it takes longer than storing the vote.

It is for the usual case: a voter who has voted, no message, and a battle with a blank ballot.
"""

import uuid
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import get_language

from arena.contests.models import Arena
from arena.contests.templatetags.prompts import as_question
from arena.display import as_answer
from arena.text.caching import brief_cache
from arena.text.prompt_context import Context
from votes.blindness import BlindBattle, BlindTurn
from votes.forms import VoteForm, asked_criteria
from votes.models import Criterion
from votes.shown.counter import counter
from votes.shown.stencils import StandIns, Stencil
from votes.turns import Turn


class _Asked(NamedTuple):
    id: int
    name: str
    scale: str
    less_is_better: bool


class _Shape(NamedTuple):
    """All that the template gets besides stand-ins, so a stencil cannot show anything stale."""

    language: str | None
    slug: str
    description: str
    votes_wanted: int
    is_anonymous: bool
    reasons: tuple[str, ...]
    rubric: tuple[_Asked, ...]
    has_declined: bool
    turn_count: int
    context: Context
    note: str
    long_source: str
    category: str


def next_battle_html(
    arena: Arena, turn: Turn, battle: BlindBattle, csrf_token: str, *, declined: bool
) -> str:
    values: dict[str, object] = {
        "battle": battle.id,
        "undo": turn.last_decided,
        "cast": turn.votes_cast,
        "counter": counter(arena, turn),
        "csrf_token": csrf_token,
    }
    for number, each in enumerate(battle.turns):
        values |= {
            f"question {number}": as_question(each.prompt),
            f"a {number}": each.a,
            f"b {number}": each.b,
            f"a_html {number}": each.a_html or as_answer(each.a),
            f"b_html {number}": each.b_html or as_answer(each.b),
        }
    return _stencil(_shape(arena, battle, declined)).filled(values)


def _shape(arena: Arena, battle: BlindBattle, has_declined: bool) -> _Shape:
    criteria = asked_criteria(arena.pk, live=False) if battle.has_rubric else []
    return _Shape(
        language=get_language(),
        slug=arena.slug,
        description=arena.description,
        votes_wanted=arena.votes_wanted,
        is_anonymous=arena.is_anonymous,
        reasons=tuple(arena.reasons),
        rubric=tuple(_Asked(it.pk, it.name, it.scale, it.less_is_better) for it in criteria),
        has_declined=has_declined,
        turn_count=len(battle.turns),
        context=battle.context,
        note=battle.note,
        long_source=battle.long_source,
        category=battle.category,
    )


@brief_cache(megabytes=16)
def _stencil(shape: _Shape) -> Stencil:
    return Stencil.cut(lambda stand_ins: _render(shape, stand_ins))


def _render(shape: _Shape, stand_ins: StandIns) -> str:
    arena = Arena(
        state=Arena.State.OPEN,
        slug=shape.slug,
        description=shape.description,
        votes_wanted=shape.votes_wanted,
        is_anonymous=shape.is_anonymous,
        reasons=list(shape.reasons),
    )
    ballot = VoteForm(arena)
    ballot.criteria = [Criterion(**each._asdict()) for each in shape.rubric]
    context = {
        "arena": arena,
        "battle": _battle(shape, stand_ins),
        "ballot": ballot,
        "declined": shape.has_declined,
        "undo_id": stand_ins["undo"],
        "cast": stand_ins["cast"],
        "counter": stand_ins["counter"],
        "csrf_token": stand_ins["csrf_token"],
        "is_fragment": True,
    }
    return render_to_string("voting/vote.html#booth", context)


def _battle(shape: _Shape, stand_ins: StandIns) -> BlindBattle:
    turns = tuple(
        BlindTurn(
            prompt="",
            a=stand_ins[f"a {number}"],
            b=stand_ins[f"b {number}"],
            a_html=stand_ins[f"a_html {number}"],
            b_html=stand_ins[f"b_html {number}"],
            prompt_html=stand_ins[f"question {number}"],
        )
        for number in range(shape.turn_count)
    )
    return BlindBattle(
        uuid.UUID(stand_ins["battle"]),
        turns,
        context=shape.context,
        note=shape.note,
        long_source=shape.long_source,
        category=shape.category,
    )
