"""Which names are masked in an arena's answers."""

from typing import Any, NamedTuple

from django.db.models import QuerySet

from arena.contests.attachments.storing import document_texts
from arena.contests.models import Answer, Arena, Contestant, Prompt
from arena.errors import UserError
from arena.prepared import prepared
from arena.text.caching import brief_cache
from arena.text.masking import Masker
from arena.text.names import key_of
from arena.text.prompt_context import NO_CONTEXT, Context

EXCERPT_CONTEXT = 60
MAX_ALIASES_CHARS = 5000

_masker = brief_cache(megabytes=8, unseen_bytes=200_000)(Masker)  # for its index of names


class Excerpt(NamedTuple):
    before: str
    name: str
    after: str


@prepared
def _names(arena_id: int) -> QuerySet[Contestant, Any]:
    models = Contestant.objects.filter(arena=arena_id, is_staff=False)
    return models.values_list("name", "model_id", "former_names")


def masker_for(arena: Arena, context: Context = NO_CONTEXT) -> Masker:
    rows = _names(arena.pk)
    names = {name for current, model_id, former in rows for name in (current, model_id, *former)}
    aliases = {line.strip() for line in arena.aliases.splitlines()}
    masker = _masker(tuple(sorted(names - {""})), tuple(sorted(aliases - {""})))
    return _given(masker, arena.pk, context)


def for_prompt(masker: Masker, prompt: Prompt) -> Masker:
    """The arena's masker, told what came with this prompt."""
    return _given(masker, prompt.arena_id, prompt.context)


@brief_cache(megabytes=8, unseen_bytes=2000)  # so that a long document is searched for names once
def _given(masker: Masker, arena_id: int, context: Context) -> Masker:
    if not context:
        return masker
    return masker.given(context, lambda: document_texts(arena_id, context.attachments).values())


def check_alias(alias: str) -> None:
    if len(key_of(alias)) < 2 or "\0" in alias:
        raise UserError("A name to hide needs at least two letters or digits.")


def excerpts(masker: Masker, answer: Answer, prompt: Prompt) -> list[Excerpt]:
    """Each name that is masked in this answer, in its original surroundings."""
    turns = answer.visible_turns
    masker = for_prompt(masker, prompt)
    return [
        Excerpt(text[:start][-EXCERPT_CONTEXT:], text[start:end], text[end:][:EXCERPT_CONTEXT])
        for text, masked in zip(turns, masker.mask_conversation(prompt.turns, turns), strict=True)
        for start, end in masked.spans
    ]
