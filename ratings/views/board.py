import hashlib
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.http import HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from arena.contests.access import board_arena, detail_arena
from arena.contests.models import Arena
from arena.web import Request
from ratings import caveats, sentences
from ratings.findings import Findings, slice_key
from ratings.freshness import Freshness, freshness
from ratings.sections.slices import KINDS, slice_name
from ratings.sections.weights import weights_section
from ratings.table import lay_out, lay_out_elo

PAGE = "ratings/leaderboard.html"
# When votes pour in, nobody waits for one of them, and a table that never rests is hard to read.
POLL_MS, BUSY_POLL_MS, BUSY_VOTES_A_REFIT = 700, 2000, 10

# After each refit, every open leaderboard asks for the same fragment within a second.
_fragments = LocMemCache("boards", {"TIMEOUT": 5})


@require_safe
def leaderboard(request: Request, slug: str) -> HttpResponse:
    part = next(((kind, request.GET[kind]) for kind in KINDS if kind in request.GET), None)
    arena = (detail_arena if part else board_arena)(request.user, slug)
    state = freshness(arena)
    if not request.htmx:
        return render(request, PAGE, _context(request, arena, part, state))
    if request.GET.get("seen") == state.stamp:
        return HttpResponse(status=204)
    options = [each for each in request.GET.lists() if each[0] != "seen"]
    shown = repr((arena.slug, arena.created_at, arena.my_role, state, options))
    return HttpResponse(
        _fragments.get_or_set(
            hashlib.sha256(shown.encode()).hexdigest(),
            lambda: render_to_string(
                f"{PAGE}#board", _context(request, arena, part, state), request
            ),
        )
    )


def _context(
    request: Request, arena: Arena, part: tuple[str, str] | None, state: Freshness
) -> dict[str, Any]:
    style, elo = request.GET.get("style") != "off", request.GET.get("view") == "elo"
    context = _slice(arena, *part) if part else _whole(arena)
    if boards := context.get("boards"):
        context |= _board_context(boards, style=style, elo=elo)
        context["caveats"] += caveats.about_rewordings(arena)
    return {"poll_ms": POLL_MS, **context} | {
        "arena": arena,
        "freshness": state,
        "style": style,
        "elo": elo,
        "linked": arena.shows_me_detail,
    }


def _whole(arena: Arena) -> dict[str, Any]:
    if not (latest := list(arena.snapshots.order_by("-pk")[:2])):
        return {}
    snapshot, before = latest[0], latest[-1]
    is_busy = snapshot.revision - before.revision >= BUSY_VOTES_A_REFIT
    context = {
        "poll_ms": BUSY_POLL_MS if is_busy else POLL_MS,
        "boards": {"controlled": snapshot.controlled, "raw": snapshot.raw},
        "fitted_at": snapshot.created_at,
    }
    context["warnings"] = (
        arena.findings.filter(key="warnings").values_list("data", flat=True).first()
    )
    if "weights" in snapshot.controlled:
        context |= weights_section(Findings(arena, "weights"), snapshot.controlled)
    return context


def _slice(arena: Arena, kind: str, value: str) -> dict[str, Any]:
    findings = Findings(arena, slice_key(kind, value))
    return {
        "slice_name": slice_name(kind, value),
        "boards": findings.get(slice_key(kind, value)),
        "fitted_at": findings.overall and findings.studied_at,
    }


def _board_context(boards: dict[str, Any], *, style: bool, elo: bool) -> dict[str, Any]:
    board, other = boards["controlled"], boards["raw"]
    if not style:
        board, other = other, board
    return {
        "board": board,
        "can_control": bool(boards["controlled"]["style"]),
        "summary": sentences.summarise(board),
        "contenders": sentences.leading(board) if board["advice"] else board["models"],
        "basis": sentences.basis(board),
        "table": board["models"] and (lay_out_elo if elo else lay_out)(board),
        "caveats": list(caveats.about_board(board, style)),
        "other_view": sentences.if_switched(board, other, style),
    }


@require_safe
def method(request: Request) -> HttpResponse:
    return render(request, "ratings/method.html")
