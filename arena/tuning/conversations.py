"""A prompt as the messages that a model is given, and when two prompts are the same one."""

import hashlib
import json
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

from arena.files.attachments.reading import AttachmentFile
from arena.files.examples import Example
from arena.text.prompt_context import Context

Files = Mapping[str, AttachmentFile]
"""By digest."""

# Unicode counts these as punctuation, but they tell one sum from another.
_SIGNS = "-/*%"


class Said(NamedTuple):
    role: str
    content: str


Conversation = tuple[Said, ...]


class Lesson(NamedTuple):
    """An example as a model meets it."""

    conversation: Conversation
    answer: str


def conversation(question: str, context: Context, files: Files) -> Conversation:
    documents = [f"{it.name}:\n{files[it.digest].text}" for it in context.documents]
    asked = "\n\n".join(filter(None, [context.reference, *documents, question]))
    system = [Said("system", context.instructions)] if context.instructions else []
    return (*system, *(Said(*message) for message in context.history), Said("user", asked))


def lesson(example: Example, files: Files) -> Lesson:
    return Lesson(conversation(example.question, example.context, files), example.answer)


def wording(messages: Conversation) -> str:
    """Equal for prompts that differ only in case, spacing, punctuation or their instructions."""
    return digest([_bare(said.content) for said in messages if said.role != "system"])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _bare(text: str) -> str:
    letters = unicodedata.normalize("NFKC", text).casefold()
    kept = (it for it in letters if it in _SIGNS or unicodedata.category(it)[0] not in "PZC")
    return "".join(kept) or text
