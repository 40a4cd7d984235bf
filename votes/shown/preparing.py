"""Keeping a prepared copy of each answer that an open arena can deal, and of no other."""

import math
import time
from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, QuerySet

from arena.contests.blinding import Blinding, blinding_of, for_prompt
from arena.contests.models import Answer, Arena, Prompt
from arena.operations.disk import RESERVE_BYTES, check_room
from votes.importing.pieces import delete_in_pieces, slices
from votes.shown import copies
from votes.shown.models import PreparedAnswer

# SQLite's voters wait while these are stored.
ANSWERS_AT_ONCE = 50
# Copies only save time, so they leave imports some room too, above what is kept for votes.
ROOM_LEFT_BYTES = RESERVE_BYTES


def prepare_answers(arena: Arena, seconds: float = math.inf) -> bool:
    """False if the time ran out first. The next call goes on from there.

    Raises `NoRoom` if the disk is too full for more.
    """
    started = time.monotonic()
    arena = Arena.objects.get(pk=arena.pk)
    if not arena.is_open:
        delete_in_pieces(arena.prepared_answers.all())
        return True
    answers = Answer.objects.filter(contestant__arena=arena)
    # A paused model keeps its copies, since it may well be resumed.
    delete_in_pieces(arena.prepared_answers.exclude(answer__in=answers.comparable()))
    blinding = blinding_of(arena)
    current = arena.prepared_answers.filter(
        code=copies.code_stamp(), names=blinding.stamp, task=F("answer__prompt__fingerprint")
    )
    waiting = answers.dealable().exclude(pk__in=current.values("answer"))
    # By prompt, so that a long document is read and searched for names once.
    ids = list(waiting.order_by("prompt", "pk").values_list("pk", flat=True))
    # In a huge arena it takes longer, so that finding the work is never most of the work.
    now = time.monotonic()
    deadline = now + max(seconds, now - started)
    for done, some in enumerate(slices(ids, ANSWERS_AT_ONCE)):
        if done and time.monotonic() > deadline:
            return False
        check_room(ROOM_LEFT_BYTES)
        if not _store(arena, _prepared(arena, blinding, some)):
            return False
    return True


def _prepared(arena: Arena, blinding: Blinding, ids: Sequence[int]) -> list[PreparedAnswer]:
    answers = list(_still_in_use(ids).values_list("pk", "prompt", "turns"))
    prompts = Prompt.everything.in_bulk({prompt_id for _, prompt_id, _ in answers})
    code = copies.code_stamp()
    earlier = PreparedAnswer.objects.filter(answer__in=ids, code=code)
    # A new name changes few answers, and rendering is most of the work.
    rendered = dict(earlier.values_list("text", "html"))
    prepared = []
    for answer_id, prompt_id, turns in answers:
        if prompt := prompts.get(prompt_id):
            text = copies.text_to_store(for_prompt(blinding.masker, prompt), prompt.turns, turns)
            html = rendered[text] if text in rendered else copies.html_to_store(text)
            stamps = {"code": code, "names": blinding.stamp, "task": prompt.fingerprint}
            prepared.append(
                PreparedAnswer(answer_id=answer_id, arena=arena, text=text, html=html, **stamps)
            )
    return prepared


@transaction.atomic
def _store(arena: Arena, prepared: Sequence[PreparedAnswer]) -> bool:
    """False if the arena has closed meanwhile."""
    # Whoever erases or deletes an answer locks this row too. Voters need not wait for it.
    still_open = Arena.objects.filter(pk=arena.pk, state=Arena.State.OPEN)
    if not still_open.select_for_update(no_key=True).values_list("pk"):
        return False
    in_use = set(_still_in_use([each.pk for each in prepared]).values_list("pk", flat=True))
    PreparedAnswer.objects.bulk_create(
        [each for each in prepared if each.pk in in_use],
        update_conflicts=True,
        unique_fields=["answer"],
        update_fields=["code", "names", "task", "text", "html"],
    )
    return True


def _still_in_use(ids: Sequence[int]) -> QuerySet[Answer]:
    """An erasure marks the prompt before it touches the answers."""
    return Answer.everything.filter(pk__in=ids, prompt__status=Prompt.Status.ACTIVE)
