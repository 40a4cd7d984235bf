"""The arena's prompts, which the models answer for voters and must never have been trained on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from arena.files.choices import Choices
from arena.files.errors import FileError
from arena.files.examples import Example, Split
from arena.files.folders import with_attachments
from arena.files.reading import load_path, read_file
from arena.files.rows import PromptRow
from arena.tuning.conversations import Conversation, Files, Lesson, conversation, digest, wording


@dataclass(frozen=True)
class ArenaPrompts:
    rows: list[PromptRow] = field(default_factory=list)
    files: Files = field(default_factory=dict)

    @property
    def in_use(self) -> list[PromptRow]:
        return [row for row in self.rows if row.status in ("", "active")]

    @property
    def to_answer(self) -> list[PromptRow]:
        return [row for row in self.in_use if not row.context.pictures]

    def opening(self, row: PromptRow) -> Conversation:
        return conversation(row.prompt[0], row.context, self.files)

    def key(self, row: PromptRow) -> str:
        """Equal for prompts that a model cannot tell apart."""
        return digest([self.opening(row), row.prompt[1:]])

    def repeated_in(self, examples: list[Example], files: Files) -> Iterator[Example]:
        """Those that ask one of the prompts, also earlier in a chat. A test example may."""
        own = {wording(self.opening(row)) for row in self.rows}
        for example in (it for it in examples if own and it.split is not Split.TEST):
            if own & _asked(conversation(example.question, example.context, files)):
                yield example

    def apart_from(self, lessons: list[Lesson]) -> "ArenaPrompts":
        """Without those that any of the lessons asks."""
        asked = {each for it in lessons if self.rows for each in _asked(it.conversation)}
        rows = [row for row in self.rows if wording(self.opening(row)) not in asked]
        return ArenaPrompts(rows, self.files)


def _asked(said: Conversation) -> set[str]:
    """The wording up to each of the user's messages."""
    return {wording(said[:end]) for end, message in enumerate(said, 1) if message.role == "user"}


def read_prompts(path: Path) -> ArenaPrompts:
    reading = read_file(*with_attachments(path, *load_path(path), Choices()))
    if not (rows := [row for row in reading.prompts if row.prompt]):
        problem = "the file holds no prompts. `arena export ARENA --what prompts` writes them."
        raise FileError.about(reading.name, problem)
    return ArenaPrompts(rows, reading.attachments)
