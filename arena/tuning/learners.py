"""What tuning needs of a model. `hugging_face` provides it, and nothing else knows of torch."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple, Protocol

from arena.errors import UserError
from arena.tuning.conversations import Conversation, Lesson
from arena.tuning.recipe import Recipe

LIBRARIES = ("torch", "transformers", "peft")


class ModelError(UserError):
    """One model cannot be tuned. The others go on."""


class Reply(NamedTuple):
    text: str
    input_tokens: int
    output_tokens: int
    is_cut_off: bool


class Learner(Protocol):
    """A model in memory, with a LoRA adapter."""

    def reset(self, learning_rate: float = 0) -> None:
        """Back to the model as shipped, ready to learn at this rate."""

    def learn(self, batch: Sequence[Lesson], seed: int) -> None:
        """One step."""

    def bits(self, lessons: Sequence[Lesson]) -> list[float]:
        """How many it takes to encode each answer, given its prompt."""

    def reply(self, conversations: Sequence[Conversation], max_tokens: int) -> list[Reply | None]:
        """Always the likeliest token. None where the prompt leaves no room for an answer."""

    def answer_tokens(self, lesson: Lesson) -> int: ...

    def save_checkpoint(self, path: Path) -> None:
        """All that training needs to go on."""

    def load_checkpoint(self, path: Path) -> None: ...

    def save_adapter(self, folder: Path) -> None: ...

    def load_adapter(self, folder: Path) -> None: ...


class Candidate(Protocol):
    """A model that was found. Its weights are not fetched yet."""

    parameters: int
    most_tokens: int
    device: str
    is_folder: bool

    @property
    def revision(self) -> str:
        """Its commit on the hub, or a digest of a folder's weights."""

    def tokens(self, lesson: Lesson) -> int: ...

    def load(self, recipe: Recipe) -> Learner: ...


class Library(NamedTuple):
    find: Callable[[str], Candidate]
    """By a model's name on Hugging Face, or its folder."""
    explain: Callable[[Exception], str]
    """What went wrong with a model, and what to do about it."""


def load_library() -> Library:
    if not all(map(find_spec, LIBRARIES)):
        raise UserError(
            "Tuning needs torch, transformers and peft. In Blind Arena's folder, run "
            "pip install '.[tune]'. That may be on another machine than the site's."
        )
    from arena.tuning.hugging_face import failures, finding

    return Library(finding.Candidate, failures.explain)
