"""The columns of each kind of file."""

import re
import unicodedata
from dataclasses import dataclass

from arena.files.limits import MAX_NAME_CHARS
from arena.files.rows import Kind


@dataclass(frozen=True)
class Layout:
    title: str
    kind: Kind
    required: tuple[str, ...]
    optional: tuple[str, ...]
    # Any one of these marks a file as meant to be of this kind, even if it lacks the rest.
    telltale: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return self.required + self.optional


# These describe a prompt, also where they come with answers or votes.
LABELS = ("category", "difficulty", "family", "tags", "expected", "status", "note")
# What every model is given with the question. It is part of what makes a prompt that prompt.
CONTEXT = ("instructions", "reference_text", "history", "attachments")
STATUSES = ("active", "retired", "live")
# A table cell cannot hold a list, so a yes in this column says that the row's texts are JSON.
MULTI_TURN = "multi_turn"
TEXTS = ("prompt", "answer", "answer_a", "answer_b")
# In a wide table, the column of a model's answers is named by this and the model.
ANSWER_BY = "answer:"

PROMPTS = Layout(
    "prompts",
    Kind.PROMPTS,
    required=("prompt",),
    optional=("prompt_id", *CONTEXT, *LABELS, MULTI_TURN),
    telltale=("prompt",),
)
# The model and answer are those of the log, and make no answers unless the user asks for that.
CHATS = Layout("chat messages", Kind.PROMPTS, ("prompt",), (*PROMPTS.optional, "model", "answer"))
ANSWERS = Layout(
    "answers",
    Kind.ANSWERS,
    required=("model", "answer"),
    optional=(
        *("prompt", "prompt_id", "latency_ms", "input_tokens", "output_tokens", "cost"),
        *("finish_reason", "version", "answered_at", *CONTEXT, *LABELS, MULTI_TURN),
    ),
    telltale=("model", "answer"),
)
WIDE_ANSWERS = Layout("wide answers", Kind.ANSWERS, required=(), optional=PROMPTS.columns)
VOTES = Layout(
    "votes",
    Kind.VOTES,
    required=("model_a", "model_b", "winner"),
    optional=(
        *("prompt", "prompt_id", "answer_a", "answer_b", "voter", "time", "llm_judge"),
        *("count", "comment", "shown_first", "voter_reasons", "automatic_tie"),
        *(*CONTEXT, *LABELS, MULTI_TURN),
    ),
    telltale=("model_a", "model_b", "winner", "answer_a", "answer_b"),
)
PAIR_COUNTS = Layout(
    "pair counts",
    Kind.VOTES,
    required=("model_a", "model_b", "wins_a", "wins_b"),
    # Were llm_judge ignored here, a model's verdicts would pass for people's.
    optional=("ties", "both_bad", "llm_judge"),
    telltale=("wins_a", "wins_b"),
)
SCORES = Layout(
    "scores",
    Kind.SCORES,
    required=("model", "benchmark", "score"),
    # No column is telltale: prompts and answers often come with a benchmark or a score.
    optional=("stderr", "chance", "date", "source", "protocol", "version"),
)
PERPLEXITY = Layout(
    "perplexity",
    Kind.PERPLEXITY,
    required=("model", "corpus", "bits_per_byte"),
    optional=("stderr", "source", "protocol", "version"),
    telltale=("bits_per_byte", "corpus"),
)
COMPUTE = Layout(
    "training compute",
    Kind.COMPUTE,
    required=("model", "training_compute"),
    optional=("family", "distilled", "version"),
    telltale=("training_compute", "distilled"),
)
# The most particular first: nearly every file has a prompt column.
LAYOUTS = (SCORES, PAIR_COUNTS, VOTES, ANSWERS, PROMPTS)
COLUMNS = tuple(dict.fromkeys(name for layout in reversed(LAYOUTS) for name in layout.columns))
# Their own columns mean nothing in other tables, where "Distilled" may head a model's answers.
BESIDE_SCORES = (PERPLEXITY, COMPUTE)
EVERY_LAYOUT = (*reversed(LAYOUTS), *BESIDE_SCORES)
MAPPABLE = tuple(dict.fromkeys(name for layout in EVERY_LAYOUT for name in layout.columns))

_BY_LETTERS = {name.replace("_", ""): name for name in COLUMNS}
_MAPPABLE_BY_LETTERS = {name.replace("_", ""): name for name in MAPPABLE}


def letters(heading: str) -> str:
    """What is left of a heading without its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading[:MAX_NAME_CHARS]).casefold())


def column_name(heading: str) -> str:
    """Our name for a heading, if it has one: "Model A" and "modelA" are model_a."""
    return _BY_LETTERS.get(letters(heading), "")


def mappable_name(heading: str) -> str:
    """As `column_name`, but it also knows the columns of the layouts `BESIDE_SCORES`."""
    return _MAPPABLE_BY_LETTERS.get(letters(heading), "")
