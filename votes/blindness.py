"""The only form in which a battle reaches a template before its names are revealed."""

import uuid
from dataclasses import dataclass
from typing import Any, Literal

from django.db.models import QuerySet
from django.utils.translation import gettext

from arena.contests.blinding import masker_for
from arena.contests.models import Answer
from arena.prepared import prepared
from arena.text.caching import brief_cache
from arena.text.masking import MASK, Masker
from arena.text.prompt_context import NO_CONTEXT, Context, stored_context
from arena.text.reasoning import strip_reasoning
from votes.live.models import LiveTurn
from votes.models import Battle, LiveBattle


@dataclass(frozen=True)
class BlindTurn:
    prompt: str
    a: str
    b: str


@dataclass(frozen=True)
class BlindBattle:
    """Masked text and a random id: no name, no other id, no measurement, no error."""

    id: uuid.UUID
    turns: tuple[BlindTurn, ...]
    state: Literal["ready", "answering", "ended"] = "ready"
    # These belong to the prompt, so they are the same whichever models answered it.
    context: Context = NO_CONTEXT
    note: str = ""
    long_source: str = ""
    category: str = ""


@prepared
def _with_its_task(answer_id: int) -> QuerySet[Answer, Any]:
    fields = ("turns", "note", "long_source", "category", *Context._fields)
    task = [f"prompt__{field}" for field in fields]
    return Answer.everything.filter(pk=answer_id).values_list("turns", *task)


@prepared
def _text(answer_id: int) -> QuerySet[Answer, Any]:
    return Answer.everything.filter(pk=answer_id).values_list("turns")


@brief_cache(megabytes=16)  # a stored answer is dealt many times
def _masked(
    masker: Masker, asked: tuple[str, ...], turns: tuple[str, ...], mask: str
) -> tuple[str, ...]:
    visible = [strip_reasoning(turn) for turn in turns]
    return tuple(turn.text for turn in masker.mask_conversation(asked, visible, mask=mask))


def blind(battle: Battle) -> BlindBattle:
    [(answer_a, asked, note, long_source, category, *stored)] = _with_its_task(battle.answer_a_id)
    [(answer_b,)] = _text(battle.answer_b_id)
    context = stored_context(*stored)
    masker = masker_for(battle.arena, context)
    mask = gettext(MASK)
    a, b = (_masked(masker, tuple(asked), tuple(turns), mask) for turns in (answer_a, answer_b))
    turns = tuple(map(BlindTurn, asked, a, b))
    return BlindBattle(
        battle.id, turns, context=context, note=note, long_source=long_source, category=category
    )


def blind_live(conversation: LiveBattle) -> BlindBattle:
    context = conversation.context
    masker = masker_for(conversation.arena, context)
    turns = list(conversation.turns.select_related("job"))
    answered = [turn for turn in turns if turn.replies]
    asked = [turn.prompt for turn in answered]
    masked = {}
    for side in "ab":
        texts = [turn.reply(side).text for turn in answered]
        masked[side] = masker.mask_conversation(asked, texts, live=True, mask=gettext(MASK))
    shown = []
    for turn in turns:
        if turn.replies:
            a, b = (masked[side][answered.index(turn)].text for side in "ab")
        else:
            a, b = ("" if turn.job.is_finished else _growing(turn, side) for side in "ab")
        shown.append(BlindTurn(turn.prompt, a, b))
    if turns[-1].replies:
        return BlindBattle(conversation.id, tuple(shown), context=context)
    ended = turns[-1].job.is_finished
    return BlindBattle(conversation.id, tuple(shown), "ended" if ended else "answering", context)


def _growing(turn: LiveTurn, side: str) -> str:
    """The worker that masked it knows no language."""
    return str(turn.growing.get(side, "")).replace(MASK, gettext(MASK))
