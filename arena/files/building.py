"""A table with known columns to rows of prompts, answers or votes."""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from typing import NamedTuple, TypeVar

from arena.files import limits
from arena.files.cells import texts, winners
from arena.files.columns import layouts
from arena.files.columns.layouts import ANSWER_BY, LABELS, MULTI_TURN, TEXTS, Layout
from arena.files.contexts import TaskReader, Tasks
from arena.files.errors import FileError
from arena.files.named_files.converting import Converter
from arena.files.parsing import ColumnParser
from arena.files.rows import AnswerRow, Kind, Outcome, PromptRow, VoteRow
from arena.files.table import Cell, Table, is_filled, too_many_rows
from arena.wording import counted

Value = TypeVar("Value")

NO_VOTE = "with no vote"
SAME_MODEL = "with the same model on both sides"
_NO_TEXTS: tuple[str, ...] = ()
_COUNT_COLUMNS = {
    "wins_a": Outcome.A,
    "wins_b": Outcome.B,
    "ties": Outcome.TIE,
    "both_bad": Outcome.BOTH_BAD,
}


class Built(NamedTuple):
    prompts: list[PromptRow]
    answers: list[AnswerRow]
    votes: list[VoteRow]
    logged_answers: list[AnswerRow]


def build_rows(
    table: Table,
    layout: Layout,
    cells: dict[str, list[Cell]],
    who_won: winners.Winners,
    converter: Converter,
) -> Built:
    """The good rows. What is wrong with the others is left in the table."""
    builder = _RowBuilder(table, cells)
    if layout is layouts.PAIR_COUNTS:
        return Built([], [], builder.pair_counts(), [])
    reader = builder.task_reader(converter)
    tasks = reader.tasks(are_prompts=layout.kind is Kind.PROMPTS)
    if layout.kind is Kind.PROMPTS:
        logged = reader.logged_answers(tasks) if layout is layouts.CHATS else []
        return Built(builder.prompts(tasks), [], [], builder.good(logged))
    labelled = builder.labelled_prompts(tasks)
    if layout is layouts.VOTES:
        votes = builder.votes(tasks, who_won)
        return Built(builder.distinct(labelled), [], votes, [])
    answers = builder.answers(tasks) if layout is layouts.ANSWERS else builder.wide_answers(tasks)
    return Built(builder.distinct(labelled), answers, [], [])


class _RowBuilder(ColumnParser):
    """Parses a column at a time, so that every bad row is known before any row is made."""

    def __init__(self, table: Table, cells: dict[str, list[Cell]]) -> None:
        super().__init__(table, dict(cells))
        if MULTI_TURN in cells:
            self._unpack_turns()

    def task_reader(self, converter: Converter) -> TaskReader:
        return TaskReader(self._table, self._cells, converter)

    def prompts(self, tasks: Tasks) -> list[PromptRow]:
        return self.good(self._prompt_rows(tasks))

    def labelled_prompts(self, tasks: Tasks) -> Iterable[PromptRow]:
        """The prompts that a table of answers or votes says something about."""
        if not any(label in self._cells for label in LABELS):
            return []
        return (
            it
            for it in self._prompt_rows(tasks)
            if (it.prompt or it.prompt_id) and any(getattr(it, label) for label in LABELS)
        )

    def distinct(self, prompts: Iterable[PromptRow]) -> list[PromptRow]:
        found: dict[object, PromptRow] = {}
        for prompt in prompts:
            if prompt.row not in self._table.problems:
                found.setdefault(prompt[1:], prompt)
        return list(found.values())

    def answers(self, tasks: Tasks) -> list[AnswerRow]:
        rows = map(
            AnswerRow,
            self._table.rows,
            self._column("model", texts.model, ""),
            self._column("answer", texts.answer, _NO_TEXTS),
            tasks.prompts,
            self._answered_ids(tasks),
            self._decimals("latency_ms", unit="ms"),
            self._whole_numbers("input_tokens"),
            self._whole_numbers("output_tokens"),
            self._decimals("cost", unit="$"),
            self._column("finish_reason", texts.name, ""),
            self._column("version", texts.name, ""),
            self._moments("answered_at"),
            tasks.contexts,
        )
        return self.good(rows)

    def wide_answers(self, tasks: Tasks) -> list[AnswerRow]:
        names = [name for name in self._cells if name.startswith(ANSWER_BY)]
        if sum(sum(map(is_filled, self._cells[name])) for name in names) > limits.MAX_ROWS:
            raise too_many_rows(self._table.place, limits.MAX_ROWS // len(names))
        models = [name.removeprefix(ANSWER_BY) for name in names]
        by_row = zip(*(self._column(name, texts.turns, _NO_TEXTS) for name in names), strict=True)
        answers = self.good(
            AnswerRow(row, model, answer, prompt, prompt_id, context=context)
            for row, prompt, context, prompt_id, written in zip(
                self._table.rows, *tasks, self._answered_ids(tasks), by_row, strict=True
            )
            for model, answer in zip(models, written, strict=True)
            if answer
        )
        good_rows = sum(row not in self._table.problems for row in self._table.rows)
        if empty := good_rows * len(models) - len(answers):
            self._table.notes.append(f"Skipped {counted(empty, 'cell')} with no answer.")
        return answers

    def votes(self, tasks: Tasks, who_won: winners.Winners) -> list[VoteRow]:
        model_a = list(self._column("model_a", texts.model, ""))
        model_b = list(self._column("model_b", texts.model, ""))
        rows = map(
            VoteRow,
            self._table.rows,
            model_a,
            model_b,
            # Rows with no outcome are dropped below.
            self._between("winner", winners.winner, who_won.outcome, model_a, model_b),
            tasks.prompts,
            self._column("prompt_id", texts.identifier, ""),
            self._column("answer_a", texts.turns, _NO_TEXTS),
            self._column("answer_b", texts.turns, _NO_TEXTS),
            self._column("voter", texts.identifier, ""),
            self._moments("time"),
            self._column("llm_judge", texts.judge, ""),
            (1 if count is None else count for count in self._whole_numbers("count")),
            self._column("comment", texts.text, ""),
            self._between("shown_first", texts.name, winners.side, model_a, model_b),
            self._column("voter_reasons", texts.tags, _NO_TEXTS),
            (is_so or None for is_so in self._column("automatic_tie", texts.yes_or_no, False)),
            tasks.contexts,
        )
        return self._comparisons(self.good(rows))

    def pair_counts(self) -> list[VoteRow]:
        pairs = zip(
            self._table.rows,
            self._column("model_a", texts.model, ""),
            self._column("model_b", texts.model, ""),
            self._column("llm_judge", texts.judge, ""),
            zip(*map(self._whole_numbers, _COUNT_COLUMNS), strict=True),
            strict=True,
        )
        votes = []
        for row, model_a, model_b, judge, counts in pairs:
            if not any(counts) and row not in self._table.problems:
                self._table.skipped[row] = NO_VOTE
            for outcome, count in zip(_COUNT_COLUMNS.values(), counts, strict=True):
                if count:
                    votes.append(
                        VoteRow(row, model_a, model_b, outcome, llm_judge=judge, count=count)
                    )
            if len(votes) > limits.MAX_ROWS:
                raise too_many_rows(self._table.place, limits.MAX_ROWS // len(_COUNT_COLUMNS))
        return self._comparisons(self.good(votes))

    def _comparisons(self, votes: list[VoteRow]) -> list[VoteRow]:
        skipped = self._table.skipped
        for vote in votes:
            if not vote.outcome or not vote.count:
                skipped[vote.row] = NO_VOTE
            elif vote.model_a == vote.model_b:
                skipped[vote.row] = SAME_MODEL
        votes = self.good(votes)
        if sum(vote.count for vote in votes) > limits.MAX_VOTES:
            raise FileError.about(
                self._table.place,
                f"the counts add up to more than the limit of {limits.MAX_VOTES:,} votes. "
                "Check them.",
            )
        return votes

    def _prompt_rows(self, tasks: Tasks) -> Iterator[PromptRow]:
        return map(
            PromptRow,
            self._table.rows,
            tasks.prompts,
            self._column("prompt_id", texts.identifier, ""),
            self._column("category", texts.name, ""),
            self._column("difficulty", texts.identifier, ""),
            self._column("family", texts.identifier, ""),
            self._column("tags", texts.tags, _NO_TEXTS),
            map(texts.expected, tasks.prompts, self._column("expected", texts.turns, _NO_TEXTS)),
            map(str.casefold, self._column("status", texts.name, "")),
            self._column("note", texts.passages, ""),
            tasks.contexts,
        )

    def _answered_ids(self, tasks: Tasks) -> list[str]:
        ids = list(self._column("prompt_id", texts.identifier, ""))
        for row, prompt, prompt_id in zip(self._table.rows, tasks.prompts, ids, strict=True):
            if not prompt and not prompt_id:
                self._table.reject(row, "the answer has no prompt or prompt_id. Give one.")
        return ids

    def _unpack_turns(self) -> None:
        flags = list(self._column(MULTI_TURN, texts.yes_or_no, False))
        for name in self._cells if any(flags) else ():
            if name in TEXTS or name.startswith(ANSWER_BY):
                flagged = list(zip(self._cells[name], flags, strict=True))
                self._cells[name] = self._parse(
                    name, flagged, lambda it: texts.unpacked(it[0]) if it[1] else it[0], ""
                )

    def _between(
        self,
        name: str,
        read: Callable[[Cell], str],
        interpret: Callable[[str, str, str], Value | None],
        model_a: list[str],
        model_b: list[str],
    ) -> Iterable[Value | None]:
        """A column whose cells may name one of the row's two models."""
        if name not in self._cells:
            return repeat(None, len(model_a))
        battles = list(zip(self._column(name, read, ""), model_a, model_b, strict=True))
        return self._parse(name, battles, lambda battle: interpret(*battle), None)
