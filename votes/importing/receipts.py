"""What an import supplied, also where the arena had it already. It is the job's stored result."""

from collections.abc import Iterable, Iterator
from typing import Literal, Self

from pydantic import BaseModel, Field, RootModel

from arena.contests.models import Arena
from arena.jobs.models import Job


class Ids(RootModel[list[tuple[int, int]]]):
    """Runs of ids, each as its first and last. A million rows written together are one run."""

    root: list[tuple[int, int]] = []

    @classmethod
    def of(cls, ids: Iterable[int]) -> Self:
        runs: list[tuple[int, int]] = []
        for pk in sorted(ids):
            if runs and pk <= runs[-1][1] + 1:
                runs[-1] = (runs[-1][0], pk)
            else:
                runs.append((pk, pk))
        return cls(runs)

    def each(self) -> Iterator[int]:
        for first, last in self.root:
            yield from range(first, last + 1)


class Supplied(BaseModel):
    models: Ids = Field(default_factory=Ids)
    prompts: Ids = Field(default_factory=Ids)
    answers: Ids = Field(default_factory=Ids)
    scores: Ids = Field(default_factory=Ids)
    perplexity_figures: Ids = Field(default_factory=Ids)
    compute_figures: Ids = Field(default_factory=Ids)
    # The prompts whose prompt_id it gave, and those whose text it gave or answered.
    keys: Ids = Field(default_factory=Ids)
    texts: Ids = Field(default_factory=Ids)
    # By field, such as cost: the answers that the arena had, and whose value it gave.
    figures: dict[str, Ids] = {}
    # By batch: the votes that were in its file, and that it did not add again.
    repeats: dict[int, Ids] = {}
    # The model whose logged answers it gave, if that is marked as in use today only by imports.
    in_use_today: int | None = None


class Receipt(BaseModel):
    """An import by release 0.1 has an empty one: only the rows that it added are known."""

    version: Literal[1] = 1
    # Emptied by the undo.
    supplied: Supplied = Field(default_factory=Supplied)
    # The prompts that had no prompt_id, or no text, before this import.
    first_keys: Ids = Field(default_factory=Ids)
    first_texts: Ids = Field(default_factory=Ids)
    # By field: the answers that had no value before this import.
    first_figures: dict[str, Ids] = {}
    # Only while it runs: the digests of the files to delete if it fails.
    staged_files: list[str] = []


def receipt_of(job: Job) -> Receipt:
    return Receipt.model_validate(job.result)


def receipts_in(arena: Arena) -> dict[Job, Receipt]:
    """Oldest first. An import whose undo is still waiting has supplied what it says until then."""
    imports = arena.jobs.filter(kind=Job.Kind.IMPORT, state__in=[Job.State.DONE, Job.State.UNDONE])
    return {job: receipt_of(job) for job in imports.order_by("created_at")}
