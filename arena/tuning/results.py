"""The files that `arena import` reads, and the table for the terminal.

The run's code is in the names of its benchmark and its contestants, so runs with other examples or
settings stand beside each other. The recipe is each score's `source` and each answer's `version`.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.markup import escape
from rich.table import Table

from arena.files.exporting import export_lines, exported_path
from arena.files.rows import AnswerRow, Kind
from arena.files.writing import write_csv
from arena.runtime.output import replacing, writing
from arena.text.answers import measure
from arena.tuning.folder import Folder, Record, Run
from arena.tuning.progress import say
from arena.tuning.prompts import ArenaPrompts
from arena.tuning.recipe import AS_SHIPPED, PROTOCOLS
from arena.tuning.scoring import bits_per_byte, share_correct
from arena.tuning.splitting import Sets
from arena.wording import counted

_SCORE_FILES = {
    "scores.csv": ("benchmark", "score", share_correct),
    "perplexity.csv": ("corpus", "bits_per_byte", bits_per_byte),
}


def write_results(
    folder: Folder, records: list[Record], sets: Sets, prompts: ArenaPrompts
) -> list[Path]:
    """Returns the tables."""
    if not records:
        return []
    folder.results.mkdir(exist_ok=True)
    tables = [_write_scores(folder, name, records, sets) for name in _SCORE_FILES]
    answers = [row for record in records for row in _answers(folder.run, record, sets, prompts)]
    if answers:
        tables.append(_write_answers(folder.results, answers, prompts))
    return tables


def print_results(records: list[Record], sets: Sets) -> None:
    table = Table("Model", "Protocol", "Bits per byte", "Correct", "Kept", box=None, pad_edge=False)
    for record in records:
        for protocol, measured in record.measured.items():
            bits, share = bits_per_byte(measured, sets), share_correct(measured, sets)
            table.add_row(
                escape(record.title()),
                protocol,
                f"{bits.value:.3f} ({bits.lower:.3f} to {bits.upper:.3f})",
                f"{share.value:.1%} ({share.lower:.1%} to {share.upper:.1%})",
                "" if protocol == AS_SHIPPED else _kept(record),
            )
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000  # A row of a file or a pipe stays on one line.
    console.print(table)
    console.print(
        f"On {len(sets.test):,} test examples, with 95% intervals. Fewer bits are better."
    )


def tell_of_missing_answers(records: list[Record], prompts: ArenaPrompts) -> None:
    """No vote counts against a model for these."""
    keys = list(map(prompts.key, prompts.to_answer))
    for record in records:
        for protocol, measured in record.measured.items():
            who = f"{record.title()} {protocol}"
            answers = [measured.answers[key] for key in keys if key in measured.answers]
            if count := answers.count(None):
                say(f"{who} left out {counted(count, 'prompt')}, as too long for it.")
            if count := sum(measure([it.text for it in each]).is_blank for each in answers if each):
                say(
                    f"{who} gave an empty answer to {count:,} of "
                    f"{counted(len(answers), 'prompt')}. Voters never see an empty answer, "
                    "so it loses no vote."
                )


def _write_scores(folder: Folder, name: str, records: list[Record], sets: Sets) -> Path:
    subject, figure, estimate = _SCORE_FILES[name]
    run, rows = folder.run, []
    for record in records:
        for protocol in PROTOCOLS:
            found = estimate(record.measured[protocol], sets)
            rows.append(
                {
                    "model": record.title(),
                    subject: f"{run.task} (run {run.code})",
                    figure: f"{found.value:.6f}",
                    "stderr": f"{found.stderr:.6f}" if round(found.stderr, 6) else None,
                    "protocol": protocol,
                    "source": _source(run, record, protocol, sets),
                }
            )
    with writing(folder.results / name) as stream:
        write_csv(stream, list(rows[0]), rows)
    return folder.results / name


def _answers(run: Run, record: Record, sets: Sets, prompts: ArenaPrompts) -> Iterator[AnswerRow]:
    for protocol, measured in record.measured.items():
        for row in prompts.to_answer:
            if replies := measured.answers.get(prompts.key(row)):
                yield AnswerRow(
                    row.row,
                    record.title(protocol, f"run {run.code}"),
                    tuple(reply.text for reply in replies),
                    row.prompt,
                    row.prompt_id,
                    input_tokens=sum(reply.input_tokens for reply in replies),
                    output_tokens=sum(reply.output_tokens for reply in replies),
                    finish_reason="length" if any(it.is_cut_off for it in replies) else "stop",
                    version=_recipe(run, record, protocol, sets),
                    context=row.context,
                )


def _write_answers(results: Path, answers: list[AnswerRow], prompts: ArenaPrompts) -> Path:
    shutil.rmtree(results / "attachments", ignore_errors=True)
    for attached in {each for row in answers for each in row.context.attachments}:
        path = results / exported_path(attached)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(prompts.files[attached.digest].data)
    with writing(results / "answers.jsonl") as stream:
        stream.writelines(export_lines(Kind.ANSWERS, answers, "jsonl"))
    return results / "answers.jsonl"


def _recipe(run: Run, record: Record, protocol: str, sets: Sets) -> str:
    """Short enough for a `version`."""
    recipe = run.recipe
    weights = f"Weights {record.revision[:8]}"
    if protocol == AS_SHIPPED:
        return f"{weights} as shipped, greedy to {recipe.max_tokens} tokens"
    return (
        f"{weights} with LoRA (rank {recipe.rank}, alpha {recipe.alpha}, dropout "
        f"{recipe.dropout:g}) on {len(sets.train)} examples in batches of {recipe.batch_size}, "
        f"{_kept(record)} of {recipe.epochs}, seed {recipe.seed}, "
        f"greedy to {recipe.max_tokens} tokens"
    )


def _source(run: Run, record: Record, protocol: str, sets: Sets) -> str:
    text = f"arena tune, with {sets}. {_recipe(run, record, protocol, sets)}."
    if protocol == AS_SHIPPED:
        return text
    rates = ", ".join(f"{rate:g}" for rate in run.recipe.learning_rates)
    return f"{text} AdamW with weight decay {run.recipe.weight_decay:g}. Rates tried: {rates}."


def _kept(record: Record) -> str:
    assert record.best  # or it would not have been tested
    return f"rate {record.best.learning_rate:g}, epoch {record.best.number}"
