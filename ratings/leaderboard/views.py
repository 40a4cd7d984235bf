from dataclasses import replace
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from arena.contests.access import board_arena, detail_arena
from arena.contests.models import Arena, Role
from arena.languages.choosing import translated
from arena.operations import storage
from arena.web import Request
from ratings.findings.reading import Findings
from ratings.leaderboard import caveats, sentences
from ratings.leaderboard.fragments import shared_fragment
from ratings.leaderboard.freshness import Freshness, freshness
from ratings.leaderboard.groups import GROUP_NOTES, how_groups_count
from ratings.leaderboard.headline import headline, if_switched
from ratings.leaderboard.notices import WARNINGS, about_arena
from ratings.leaderboard.slices import CUT_LABELS, KINDS, boards_of, slice_notice, why_no_board
from ratings.leaderboard.table import lay_out, lay_out_elo
from ratings.refit.boards import Boards
from ratings.refit.snapshots import latest_snapshot
from ratings.weights.robustness import OTHER_WEIGHTS, weights_notice

PAGE = "leaderboard/leaderboard.html"
# When votes pour in, nobody waits for one of them, and a table that never rests is hard to read.
POLL_MS, BUSY_POLL_MS, BUSY_VOTES_A_REFIT = 700, 2000, 10


@translated
@require_safe
def leaderboard(request: Request, slug: str) -> HttpResponse:
    part = next(((kind, request.GET[kind]) for kind in KINDS if kind in request.GET), None)
    arena = (detail_arena if part else board_arena)(request.user, slug)
    state = freshness(arena)
    if arena.my_role == Role.ADMIN:
        look = storage.recent_problem if request.htmx else storage.problem_for_pages
        state = replace(state, storage_problem=look())
    if not request.htmx:
        return render(request, PAGE, _context(request, arena, part, state))
    if request.GET.get("seen") == state.stamp:
        return HttpResponse(status=204)

    def render_board() -> str:
        return render_to_string(f"{PAGE}#board", _context(request, arena, part, state), request)

    return HttpResponse(shared_fragment(request, arena, state, render_board))


def _context(
    request: Request, arena: Arena, part: tuple[str, str] | None, state: Freshness
) -> dict[str, Any]:
    style, elo = request.GET.get("style") != "off", request.GET.get("view") == "elo"
    context: dict[str, Any] = {
        "arena": arena,
        "freshness": state,
        "poll_ms": _poll_ms(arena),
        "style": style,
        "elo": elo,
        "linked": arena.shows_me_detail,
    }
    context |= _slice(arena, *part) if part else _whole(arena)
    if boards := context.get("boards"):
        context |= _board_context(arena, boards, style=style, elo=elo)
    return context


def _poll_ms(arena: Arena) -> int:
    revisions = list(arena.snapshots.order_by("-pk").values_list("revision", flat=True)[:2])
    is_busy = len(revisions) == 2 and revisions[0] - revisions[1] >= BUSY_VOTES_A_REFIT
    return BUSY_POLL_MS if is_busy else POLL_MS


def _whole(arena: Arena) -> dict[str, Any]:
    if not (latest := latest_snapshot(arena)):
        return {}
    findings = Findings(arena, WARNINGS, OTHER_WEIGHTS)
    return {
        "boards": latest.boards,
        "fitted_at": latest.fitted_at,
        "warnings": findings.get(WARNINGS),
        **weights_notice(findings, latest.boards.controlled),
    }


def _slice(arena: Arena, kind: str, value: str) -> dict[str, Any]:
    findings = Findings(arena, boards_of(kind, value), CUT_LABELS, GROUP_NOTES)
    context: dict[str, Any] = {"slice_notice": slice_notice(kind, value)}
    if findings.is_ready:
        context["boards"] = findings.get(boards_of(kind, value))
        context["why_no_board"] = "" if context["boards"] else why_no_board(findings, kind, value)
        context["about_groups"] = list(how_groups_count(findings)) if kind == "group" else []
        context["is_unweighted"] = "weights" in findings.board
        context["fitted_at"] = findings.overall.worked_out_at
    return context


def _board_context(arena: Arena, boards: Boards, *, style: bool, elo: bool) -> dict[str, Any]:
    board, other = boards.chosen(style=style), boards.chosen(style=not style)
    return {
        "board": board,
        "can_control": bool(boards.controlled["style"]),
        "summary": headline(board, is_voting=arena.is_voting_to_choose),
        "contenders": sentences.leading(board) if board["advice"] else board["models"],
        "basis": sentences.basis(board),
        "table": board["models"] and (lay_out_elo if elo else lay_out)(board),
        "caveats": [*caveats.about_board(board, style), *about_arena(arena)],
        "other_view": if_switched(board, other, style),
    }


@translated
@require_safe
def how_this_is_computed(request: Request) -> HttpResponse:
    return render(request, "leaderboard/how_this_is_computed.html")
