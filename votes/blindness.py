"""The only form in which a battle reaches a template before its names are revealed."""

import json
import uuid
from dataclasses import dataclass
from typing import Literal, NamedTuple

from django.utils.translation import gettext

from arena import sql
from arena.contests.blinding import NAMES, Blinding, given, masker_for, read_blinding
from arena.contests.models import Answer
from arena.text.caching import brief_cache
from arena.text.masking import MASK, Masker
from arena.text.prompt_context import NO_CONTEXT, Context, stored_context
from votes.live.models import LiveTurn
from votes.models import Battle, LiveBattle
from votes.shown import copies
from votes.shown.copies import ShownTurn


@dataclass(frozen=True)
class BlindTurn:
    prompt: str
    a: str
    b: str
    # Empty where the page has to render the text itself.
    a_html: str = ""
    b_html: str = ""
    prompt_html: str = ""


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
    # Whether the arena's rubric asks anything of stored battles.
    has_rubric: bool = False


class _Side(NamedTuple):
    """An answer's prepared copy, or else its own text as JSON."""

    code: str | None
    names: str | None
    text: str
    html: str
    turns: str | None


def _side(side: str) -> str:
    own_text = f"SELECT CAST(turns AS text) FROM contests_answer WHERE id = %({side})s"
    return f"""{side}.code, {side}.names, {side}.text, {side}.html,
        CASE WHEN {side}.answer_id IS NULL THEN ({own_text}) END"""


def _copy(side: str) -> str:
    return f"""LEFT JOIN votes_preparedanswer {side} ON {side}.answer_id = %({side})s
        AND {side}.task = prompt.fingerprint AND {side}.text != ''"""


_ALL_THAT_IS_SHOWN = sql.planned_once(f"""
    SELECT {_side("a")}, {_side("b")}, ({NAMES}),
        EXISTS (
            SELECT 1 FROM votes_criterion
            WHERE arena_id = %(arena)s AND is_asked AND NOT is_for_live
        ),
        prompt.note, prompt.long_source, prompt.category, prompt.instructions, prompt.reference,
        CAST(prompt.history AS text), CAST(prompt.attachments AS text), CAST(prompt.turns AS text)
    FROM contests_prompt prompt {_copy("a")} {_copy("b")}
    WHERE prompt.id = %(prompt)s
""")


def blind(battle: Battle) -> BlindBattle:
    """One statement, and one more for an answer whose prepared copy is out of date."""
    arena, a_id, b_id = battle.arena, battle.answer_a_id, battle.answer_b_id
    [row] = sql.rows(_ALL_THAT_IS_SHOWN, arena=arena.pk, prompt=battle.prompt_id, a=a_id, b=b_id)
    stored_a, stored_b = _Side(*row[:5]), _Side(*row[5:10])
    names, has_rubric, note, long_source, category, instructions, reference = row[10:17]
    history, attachments, asked = map(json.loads, row[17:])
    context = stored_context(instructions, reference, history, attachments)
    task = _Task(arena.pk, read_blinding(names, arena.aliases), tuple(asked), context)
    side_a, side_b = _shown(task, a_id, stored_a), _shown(task, b_id, stored_b)
    turns = tuple(
        BlindTurn(prompt, a.text, b.text, a.html, b.html)
        for prompt, a, b in zip(asked, side_a, side_b, strict=False)
    )
    return BlindBattle(
        battle.id,
        turns,
        context=context,
        note=note,
        long_source=long_source,
        category=category,
        has_rubric=bool(has_rubric),
    )


class _Task(NamedTuple):
    """What masking needs, besides the answer."""

    arena_id: int
    blinding: Blinding
    asked: tuple[str, ...]
    context: Context


def _shown(task: _Task, answer_id: int, side: _Side) -> list[ShownTurn]:
    if (side.code, side.names) == (copies.code_stamp(), task.blinding.stamp):
        return copies.in_readers_language(side.text, side.html)
    if side.turns is None:
        turns = Answer.everything.values_list("turns", flat=True).get(pk=answer_id)
    else:
        turns = json.loads(side.turns)
    masker = given(task.blinding.masker, task.arena_id, task.context)
    return [ShownTurn(text) for text in _masked(masker, task.asked, tuple(turns), gettext(MASK))]


@brief_cache(megabytes=16)  # a stored answer is dealt many times
def _masked(
    masker: Masker, asked: tuple[str, ...], turns: tuple[str, ...], mask: str
) -> tuple[str, ...]:
    return tuple(copies.masked(masker, asked, turns, mask))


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
