"""The report: everything that a decision rests on, as aggregates, in one page."""

from pathlib import Path
from typing import Any

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from arena.contests.contestants import reported_versions, version_warnings
from arena.contests.models import Arena
from ratings import caveats, sentences
from ratings.findings import Findings
from ratings.sections.costs import costs_section
from ratings.sections.history import history_section
from ratings.sections.length import length_section
from ratings.sections.matchups import heat_map
from ratings.sections.rubric import rubric_section
from ratings.sections.second_opinions import second_opinions_section
from ratings.sections.slices import slices_section
from ratings.sections.weights import weights_section
from ratings.table import lay_out

KEYS = (
    "slices", "wording", "costs", "rubric", "history", "weights", "participation", "warnings",
    "judges", "checks",
)  # fmt: skip
SECTIONS = (
    heat_map,
    slices_section,
    costs_section,
    length_section,
    rubric_section,
    history_section,
)
STYLESHEETS = ("arena.css", "results.css", "scrutiny.css")


def report_context(arena: Arena) -> dict[str, Any]:
    findings = Findings(arena, *KEYS)
    context: dict[str, Any] = {"arena": arena, "findings": findings, "stylesheets": STYLESHEETS}
    # Judges and checks can say something before anyone has voted.
    context |= second_opinions_section(findings)
    if not findings.rows:
        return context
    board, versions = findings.board, reported_versions(arena)
    for section in SECTIONS:
        context |= section(findings)
    return context | {
        **weights_section(findings, board),
        "summary": sentences.summarise(board),
        "other_view": sentences.if_switched(board, findings.overall["raw"], style=True),
        "basis": sentences.basis(board),
        "table": lay_out(board),
        "caveats": [
            *caveats.about_board(board, style_wanted=True),
            *caveats.about_rewordings(arena),
            *version_warnings(arena),
        ],
        "warnings": findings.get("warnings"),
        "participation": findings.get("participation"),
        "contestants": [
            (each, versions.get(each.pk, [])) for each in arena.contestants.order_by("name")
        ],
    }


def report_file(arena: Arena) -> str:
    """It needs no other file, and runs no script."""
    styles = "\n".join(Path(str(finders.find(name))).read_text("utf-8") for name in STYLESHEETS)
    return render_to_string("ratings/report.html", {**report_context(arena), "styles": styles})
