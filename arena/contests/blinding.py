"""Which names are masked in an arena's answers."""

import hashlib
import json
from typing import NamedTuple

from arena import sql
from arena.contests.attachments.storing import document_texts
from arena.contests.models import Answer, Arena, Prompt
from arena.contests.models.importable import is_finished_sql
from arena.errors import UserError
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


_ARRAY = "CAST(json_agg({}) AS text)" if sql.IS_POSTGRESQL else "json_group_array({})"
# The names of an arena's models, as lists in one JSON text. Python reads it only when it is new.
NAMES = f"""
    SELECT '[' || {_ARRAY.format("name")} || ',' || {_ARRAY.format("model_id")}
        || ',' || {sql.joined("former_names")} || ']'
    FROM contests_contestant
    WHERE arena_id = %(arena)s AND NOT is_staff AND merged_into_id IS NULL
        AND {is_finished_sql("contests_contestant")}
"""


class Blinding(NamedTuple):
    """All that an arena's masker is made from."""

    names: tuple[str, ...]
    aliases: tuple[str, ...]
    stamp: str
    """Equal only for equal names and aliases."""

    @property
    def masker(self) -> Masker:
        return _masker(self.names, self.aliases)


def blinding_of(arena: Arena) -> Blinding:
    [(found,)] = sql.rows(NAMES, arena=arena.pk)
    return read_blinding(found, arena.aliases)


@brief_cache(megabytes=4)
def read_blinding(found: str | None, typed_aliases: str) -> Blinding:
    """From what the query `NAMES` found, and the arena's own field."""
    names = sorted({name for some in json.loads(found or "[]") for name in some} - {""})
    aliases = sorted({line.strip() for line in typed_aliases.splitlines()} - {""})
    stamp = hashlib.blake2b(json.dumps([names, aliases]).encode(), digest_size=16)
    return Blinding(tuple(names), tuple(aliases), stamp.hexdigest())


def masker_for(arena: Arena, context: Context = NO_CONTEXT) -> Masker:
    return given(blinding_of(arena).masker, arena.pk, context)


def for_prompt(masker: Masker, prompt: Prompt) -> Masker:
    """The arena's masker, told what came with this prompt."""
    return given(masker, prompt.arena_id, prompt.context)


@brief_cache(megabytes=8, unseen_bytes=2000)  # so that a long document is searched for names once
def given(masker: Masker, arena_id: int, context: Context) -> Masker:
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
