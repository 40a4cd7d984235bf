"""Scores, perplexity and training compute for the commands that use no database."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

import click

from arena.errors import UserError
from arena.files.columns.layouts import BESIDE_SCORES, SCORES
from arena.files.columns.mapping import parse_mapping
from arena.files.errors import quoted
from arena.files.reading import Reading, read_path
from arena.files.rows import ComputeRow, FigureRow, Kind, PerplexityRow, ScoreRow
from arena.scores import limits
from arena.scores.additions import new_compute
from arena.scores.matching import about_protocols, about_unscored
from arena.wording import counted, listed
from ratings.benchmarks.protocols import by_protocol
from ratings.benchmarks.results import Scale
from ratings.benchmarks.scale import stitch
from ratings.benchmarks.sentences import leader
from ratings.stats import NotConverged

_WANTED = {
    Kind.SCORES: "benchmark scores. Scores have the columns model, benchmark and score",
    Kind.PERPLEXITY: "perplexity. That has the columns model, corpus and bits_per_byte",
    Kind.COMPUTE: "training compute. That has the columns model and training_compute",
}


def read_protocols(paths: Sequence[Path], mapping: Sequence[str]) -> dict[str, list[ScoreRow]]:
    """Among several files, scores that state no protocol take their file's name as one."""
    rows: list[ScoreRow] = []
    stems_differ = len({path.stem for path in paths}) == len(paths)
    for path in paths:
        reading = _read(path, Kind.SCORES, mapping)
        unstated = "" if len(paths) == 1 else path.stem if stems_differ else str(path)
        rows += [row._replace(protocol=row.protocol or unstated) for row in reading.scores]
        limits.check_size(reading.name, rows)
        if unsourced := sum(not row.source for row in reading.scores):
            _note(reading.name, f"No source is given for {counted(unsourced, 'score')}.")
    return by_protocol(rows)


def perplexity_by_protocol(
    paths: Sequence[Path], mapping: Sequence[str], protocols: dict[str, list[ScoreRow]], stem: str
) -> dict[str, list[PerplexityRow]]:
    """The files' rows for those of the scores' protocols that they have any for.

    `stem` is the name of the scores' file, which stands in for a protocol that they do not state.
    """
    readings = [_read(path, Kind.PERPLEXITY, mapping) for path in paths]
    names = listed(list(dict.fromkeys(reading.name for reading in readings)))
    every_row = [row for reading in readings for row in reading.perplexity]
    limits.check_perplexity_size(names, every_row)
    given = by_protocol(every_row)
    if "" in protocols and stem in given and stem not in protocols:
        given[""] = given.pop(stem)
    found = {name: given[name] for name in protocols if name in given}
    if not found and len(protocols) == len(given) == 1 and "" in {*protocols, *given}:
        (stated,) = filter(None, {*protocols, *given})
        _note(names, f"Only one file states a protocol, so both were taken as {quoted(stated)}.")
        found = dict(zip(protocols, given.values(), strict=True))
    if not found:
        raise UserError(about_protocols(given, protocols))
    if lacking := [name for name in protocols if name not in found]:
        _note(names, about_protocols(given, lacking))
    used = {row.protocol for rows in found.values() for row in rows}
    for reading in readings:
        if used.isdisjoint(its_own := by_protocol(reading.perplexity)):
            _note(reading.name, about_protocols(its_own, protocols))
    for name, rows in found.items():
        _note_unscored(names, "perplexity", rows, protocols[name])
    return found


def read_compute(
    paths: Sequence[Path], mapping: Sequence[str], scores: list[ScoreRow]
) -> list[ComputeRow]:
    rows: list[ComputeRow] = []
    for path in paths:
        reading = _read(path, Kind.COMPUTE, mapping)
        rows += new_compute(reading, held=rows)
        _note_unscored(reading.name, "training compute", reading.compute, scores)
    return rows


def _read(path: Path, kind: Kind, mapping: Sequence[str]) -> Reading:
    reading = read_path(path, mapping=_mapping_for(kind, mapping))
    if not getattr(reading, kind):
        raise UserError(f"{reading.name} holds {reading.kind}, not {_WANTED[kind]}.")
    for note in reading.notes:
        _note(reading.name, note)
    return reading


def _mapping_for(kind: Kind, options: Sequence[str]) -> dict[str, str]:
    """One --map serves a command's files, so each is spared the columns of the other kinds."""
    columns = {it.kind: it.columns for it in (SCORES, *BESIDE_SCORES)}
    of_others = set().union(*columns.values()).difference(columns[kind])
    return {ours: it for ours, it in parse_mapping(options).items() if ours not in of_others}


def _note_unscored(name: str, what: str, rows: Sequence[FigureRow], scores: list[ScoreRow]) -> None:
    if remark := about_unscored(what, (it.model for it in rows), (it.model for it in scores)):
        _note(name, remark)


def _note(name: str, note: str) -> None:
    click.echo(f"Note: {name}: {note}", err=True)


def one_protocol(protocols: dict[str, list[ScoreRow]], protocol: str | None) -> list[ScoreRow]:
    if protocol is None and len(protocols) > 1:
        raise UserError(
            "Scores under different protocols are never pooled. "
            f"Choose one with --protocol: {' or '.join(map(quoted, protocols))}."
        )
    chosen = next(iter(protocols)) if protocol is None else _among(list(protocols), protocol)
    return protocols[chosen]


def stitch_one(rows: list[ScoreRow], anchor: str) -> Scale:
    anchor = anchor and _among(sorted({row.benchmark for row in rows}), anchor)
    try:
        scale = stitch(rows, anchor)
    except NotConverged as error:
        raise UserError(f"{error} Try another --anchor.") from error
    if not scale["models"]:
        raise UserError(". ".join(leader(scale)))
    if anchor and anchor not in scale["anchors"]:
        raise UserError(
            f"No model with four benchmarks has a score on {quoted(anchor)}. Choose another anchor."
        )
    return scale


def _among(names: list[str], wanted: str) -> str:
    if wanted in names:
        return wanted
    if len(alike := [name for name in names if name.casefold() == wanted.casefold()]) == 1:
        return alike[0]
    offered = listed(list(map(quoted, get_close_matches(wanted, names) or names)), 20)
    raise UserError(f"The file has no {quoted(wanted)}. It has {offered}.")
