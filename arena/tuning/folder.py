"""The output folder, which holds all that is needed to resume.

run.json                    the recipe, and a digest of the examples
models/NAME/record.json     how far the model has got, and what was measured
models/NAME/adapter/        its best adapter, as peft loads it
results/                    what `arena import` reads
"""

import fcntl
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from arena.errors import UserError
from arena.runtime.output import writing
from arena.tuning.conversations import digest
from arena.tuning.learners import Reply
from arena.tuning.recipe import PROTOCOLS, Recipe
from arena.wording import listed

Stored = TypeVar("Stored", bound=BaseModel)


class Run(BaseModel):
    version: Literal[1] = 1
    task: str
    recipe: Recipe
    examples: str
    # Digests of the examples that were left out as an arena's prompts, which may change later.
    own_prompts: list[str] = []

    @property
    def code(self) -> str:
        """Equal where results can be compared, whichever machine and models they are from."""
        return digest([self.recipe.model_dump(), self.examples])[:6]


class Epoch(BaseModel):
    learning_rate: float
    number: int
    # Counted through all learning rates.
    step: int
    # On the validation set. None if training diverged.
    bits_per_byte: float | None


class Measured(BaseModel):
    """Under one protocol. `bits` and `replies` follow the test set, as far as they have got."""

    bits: list[float] = []
    replies: list[str] = []
    # By the key of an arena's prompt, a reply for each turn. None if the prompt is too long.
    answers: dict[str, list[Reply] | None] = {}


class Record(BaseModel):
    version: Literal[1] = 1
    name: str
    revision: str = ""
    is_folder: bool = False
    steps_done: int = 0
    epochs: list[Epoch] = []
    has_adapter: bool = False
    is_tested: bool = False
    # Still true at the next start if the process was killed.
    is_running: bool = False
    measured: dict[str, Measured] = {protocol: Measured() for protocol in PROTOCOLS}

    def title(self, *details: str) -> str:
        """Its name in results. A folder keeps its own when it is retrained, so the weights tell.

        Masking takes what stands before the bracket for the model's own name.
        """
        if self.is_folder:
            details = (f"weights {self.revision[:8]}", *details)
        return f"{self.name} ({', '.join(details)})" if details else self.name

    @property
    def best(self) -> Epoch | None:
        sound = [each for each in self.epochs if each.bits_per_byte is not None]
        return min(sound, key=lambda each: each.bits_per_byte or 0, default=None)


@dataclass
class ModelFolder:
    path: Path
    record: Record

    @property
    def adapter(self) -> Path:
        return self.path / "adapter"

    def checkpoint(self, step: int) -> Path:
        return self.path / f"step-{step}.pt"

    def save(self) -> None:
        """Store the record, and only then remove the checkpoints that it no longer needs."""
        self.path.mkdir(parents=True, exist_ok=True)
        _write(self.path / "record.json", self.record)
        best = self.record.best
        steps = [self.record.steps_done, *([best.step] if best else [])]
        needed = set() if self.record.has_adapter else set(map(self.checkpoint, steps))
        for checkpoint in set(self.path.glob("step-*.pt")) - needed:
            checkpoint.unlink()


@dataclass(frozen=True)
class Folder:
    path: Path
    run: Run

    @property
    def results(self) -> Path:
        return self.path / "results"

    def of_model(self, name: str) -> ModelFolder:
        path = self.path / "models" / re.sub(r"[^\w.-]", "--", name)
        stored = path / "record.json"
        record = _read(stored, Record) if stored.exists() else Record(name=name)
        if record.name != name:
            raise UserError(f"{name} and {record.name} would share {path}. Rename a folder.")
        return ModelFolder(path, record)

    def tested(self) -> list[Record]:
        """Also the models of earlier commands."""
        records = (_read(path, Record) for path in sorted(self.path.glob("models/*/record.json")))
        return [record for record in records if record.is_tested]


def stored_run(path: Path) -> Run | None:
    with suppress(OSError):  # `open_folder` explains it.
        if (stored := path / "run.json").exists():
            return _read(stored, Run)
    return None


@contextmanager
def open_folder(path: Path, run: Run) -> Iterator[Folder]:
    """For this process alone. It is new, or holds the same run."""
    stored = path / "run.json"
    try:
        path.mkdir(parents=True, exist_ok=True)
        if not stored.exists() and any(path.glob("[!.]*")):
            raise UserError(f"{path} holds other files. Choose a new or empty folder.")
        lock = (path / ".lock").open("w")
    except OSError as error:
        raise UserError(f"Cannot write to {path} ({error.strerror}).") from None
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"Another `arena tune` is using {path}. Wait for it to end.") from None
        if not stored.exists():
            _write(stored, run)
        earlier = _read(stored, Run)
        if differences := _differences(earlier, run):
            raise UserError(
                f"{path} holds a run with {listed(differences)}. "
                "Repeat that to resume it, or choose another folder for this one."
            )
        yield Folder(path, earlier)


def _differences(earlier: Run, run: Run) -> list[str]:
    found = [] if earlier.examples == run.examples else ["other examples"]
    for name, value in earlier.recipe:
        if value != getattr(run.recipe, name):
            found.append(f"{name.replace('_', ' ')} {str(value).strip('(,)')}")
    return found


def _write(path: Path, content: BaseModel) -> None:
    with writing(path) as stream:
        stream.write(content.model_dump_json(indent=1))


def _read(path: Path, kind: type[Stored]) -> Stored:
    try:
        return kind.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise UserError(
            f"{path} is damaged, or from another release. Remove {path.parent} to start it anew."
        ) from None
