"""What a file can hold, whatever its format.

`row` is the number that the user sees: the spreadsheet row of a table, the line of a text or
JSON Lines file, the item of a JSON array.
"""

from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from arena.text.prompt_context import NO_CONTEXT, Context

# One text per turn of a conversation. Empty when the file does not give the text.
Turns = tuple[str, ...]
# The model of an answer that a log holds, where the log does not say who wrote it.
LOGGED_MODEL = "Model in use"


class Outcome(StrEnum):
    A = "a"
    B = "b"
    TIE = "tie"
    BOTH_BAD = "both_bad"


class Kind(StrEnum):
    PROMPTS = "prompts"
    ANSWERS = "answers"
    VOTES = "votes"
    SCORES = "scores"
    PERPLEXITY = "perplexity"
    COMPUTE = "compute"


class PromptRow(NamedTuple):
    row: int
    prompt: Turns
    prompt_id: str = ""
    category: str = ""
    difficulty: str = ""
    family: str = ""
    tags: tuple[str, ...] = ()
    expected: str = ""
    status: str = ""
    note: str = ""
    context: Context = NO_CONTEXT


class AnswerRow(NamedTuple):
    row: int
    model: str
    answer: Turns
    prompt: Turns = ()
    prompt_id: str = ""
    latency_ms: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    finish_reason: str = ""
    version: str = ""
    answered_at: datetime | None = None
    context: Context = NO_CONTEXT


class VoteRow(NamedTuple):
    row: int
    model_a: str
    model_b: str
    outcome: Outcome
    prompt: Turns = ()
    prompt_id: str = ""
    answer_a: Turns = ()
    answer_b: Turns = ()
    voter: str = ""
    time: datetime | None = None
    llm_judge: str = ""
    count: int = 1  # type: ignore[assignment]  # Hides tuple.count, which no caller wants.
    comment: str = ""
    # Outcome.A or Outcome.B, where it is known which answer the voter saw first.
    shown_first: Outcome | None = None
    voter_reasons: tuple[str, ...] = ()
    # Nobody was asked, since the texts are the same. Never False, which would change digests.
    automatic_tie: bool | None = None
    context: Context = NO_CONTEXT

    @property
    def is_automatic_tie(self) -> bool:
        return bool(self.automatic_tie) and self.outcome is Outcome.TIE and not self.llm_judge


class ScoreRow(NamedTuple):
    """A result on a public benchmark. `score`, `stderr` and `chance` are fractions."""

    row: int
    model: str
    benchmark: str
    score: float
    stderr: float | None = None
    chance: float | None = None
    # The model's release.
    date: "date | None" = None
    source: str = ""
    protocol: str = ""


class PerplexityRow(NamedTuple):
    """How well a model predicts a body of text. Lower is better."""

    row: int
    model: str
    corpus: str
    bits_per_byte: float
    stderr: float | None = None
    source: str = ""
    protocol: str = ""


class ComputeRow(NamedTuple):
    """What it took to train a model, in FLOP. A family is one recipe in several sizes."""

    row: int
    model: str
    training_compute: float
    family: str = ""
    distilled: bool = False


# What is reported of a model, which need not be one of an arena's contestants.
FigureRow = ScoreRow | PerplexityRow | ComputeRow
