"""Telling a table of perplexity or training compute from others that carry such a column."""

from arena.files.columns.assignment import Assignment
from arena.files.columns.layouts import BESIDE_SCORES, LAYOUTS, Layout, mappable_name
from arena.files.columns.suggestions import suggestion

_OF_OTHER_KINDS = {"score", "prompt_id"}.union(*(it.telltale for it in LAYOUTS)) - {"model"}


def layout_beside_scores(assignment: Assignment) -> Layout | None:
    """The layout that the table is meant to have, even if a heading is missing or misspelt."""
    headings = [column.heading for column in assignment.unused]
    if not _OF_OTHER_KINDS.isdisjoint(assignment.cells):
        return None
    if any(suggestion(heading, ["answer", "score"]) for heading in headings):
        return None
    named = {*assignment.cells, *map(mappable_name, headings)}
    named.update(suggestion(heading, ["bits_per_byte", "training_compute"]) for heading in headings)
    meant = [layout for layout in BESIDE_SCORES if not named.isdisjoint(layout.telltale)]
    return min(meant, key=lambda layout: len(set(layout.required) - named), default=None)


def assign_own_columns(assignment: Assignment, layout: Layout) -> None:
    """Those of other layouts are let go, so that a `benchmark` can be suggested as the corpus."""
    for ours in list(assignment.cells):
        if ours not in layout.columns:
            assignment.release(ours)
    for column in assignment.unused:
        ours = mappable_name(column.heading)
        if ours in assignment.cells and ours not in assignment.mapped:
            raise assignment.doubled(ours)
        if ours in layout.columns:
            assignment.offer(ours, column)
