from typing import Any

from ninja import Router, Schema
from ninja.errors import HttpError
from pydantic import Field

from arena.contests.access import administered_arena, board_arena, detail_arena
from arena.contests.models import Arena
from arena.errors import UserError
from arena.groups.limits import hidden_from
from arena.web import Request
from ratings.exports.files import TRAINING_PAIRS, check_may_export, export_file
from ratings.exports.views import download, file_stem
from ratings.findings.reading import Findings
from ratings.leaderboard.groups import GROUP_NOTES
from ratings.leaderboard.headline import headline
from ratings.leaderboard.slices import CUT_LABELS, boards_of, why_no_board
from ratings.refit.boards import Boards
from ratings.refit.snapshots import latest_snapshot
from votes.api import Unblind, unblinded_arena
from votes.arrivals import is_up_to_date

router = Router(tags=["Leaderboards"])


class RowOut(Schema):
    model: str
    rating: float
    lower: float
    upper: float
    rank_best: int
    rank_worst: int
    votes: int
    win_rate: float
    provisional: bool
    group: int


class ChoiceOut(Schema):
    model: str
    safe: bool = Field(description="Whether the loss is within the gap that matters.")
    loss_bound: float = Field(description="How many points it could be behind the best model.")


class BoardOut(Schema):
    is_current: bool = Field(description="False while a worker has yet to add the latest changes.")
    summary: str = ""
    votes: int = 0
    prompts: int = 0
    winner: str | None = None
    choice: ChoiceOut | None = None
    leaders: list[str] = Field([], description="Those that may still be the best.")
    models: list[RowOut] = []


@router.get("/arenas/{slug}/leaderboard", response=BoardOut)
def leaderboard(
    request: Request,
    slug: str,
    style: bool = True,
    category: str | None = None,
    difficulty: str | None = None,
    tag: str | None = None,
    group: str | None = None,
) -> Any:
    """`style` controls for length and formatting. Give at most one of the others, for a slice."""
    given = {"category": category, "difficulty": difficulty, "tag": tag, "group": group}
    slices = [(kind, value) for kind, value in given.items() if value is not None]
    arena = (detail_arena if slices else board_arena)(request.user, slug)
    if len(slices) > 1:
        raise UserError("Give only one of category, difficulty, tag and group.")
    boards, is_current = _slice(arena, *slices[0]) if slices else _whole(arena)
    if boards is None:
        return {"is_current": False}
    board = boards.chosen(style=style)
    return {
        **board,
        "is_current": is_current,
        "summary": " ".join(headline(board, is_voting=arena.is_voting_to_choose)).strip(),
        "leaders": board["verdict"]["leaders"],
    }


@router.get("/arenas/{slug}/training-pairs", tags=["Battles and votes"])
def training_pairs(request: Request, slug: str, unblind: Unblind = False) -> Any:
    """JSON Lines, with one row for each pair of answers. The one with more votes is `chosen`.

    Pairs in which neither has more are left out, and so are prompts limited to a group that you
    are not in. The arena's log says how many.
    """
    check_may_export(administered_arena(request.user, slug), TRAINING_PAIRS)
    arena = unblinded_arena(request, slug, unblind)
    hidden = hidden_from(request.user, arena)
    lines = export_file(arena, TRAINING_PAIRS, "jsonl", hidden=hidden)
    return download(lines, file_stem(arena, TRAINING_PAIRS, hidden), "jsonl")


def _whole(arena: Arena) -> tuple[Boards | None, bool]:
    if not (latest := latest_snapshot(arena)):
        return None, False
    return latest.boards, is_up_to_date(arena, latest.revision)


def _slice(arena: Arena, kind: str, value: str) -> tuple[Boards | None, bool]:
    wanted = boards_of(kind, value)
    findings = Findings(arena, wanted, CUT_LABELS, GROUP_NOTES)
    if findings.is_current and not findings.get(wanted):
        what = "group" if kind == "group" else "label"
        raise HttpError(404, f"That {what} has no board. {why_no_board(findings, kind, value)}")
    return findings.get(wanted), findings.is_current
