"""What the leaderboard says, for a voter to compare their own result with."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.contests.models import Arena
from ratings.leaderboard.sentences import rank_range
from ratings.refit.boards import Board
from ratings.refit.snapshots import latest_snapshot
from ratings.your_result.own_votes import OwnVote, Preference, preferences
from votes.arrivals import is_up_to_date
from votes.privacy.holding_back import awaits_crowd


@dataclass(frozen=True)
class Everyone:
    sentence: str
    ranks: dict[int, str] = field(default_factory=dict)
    """By contestant. Empty if there is nothing to compare with."""
    picked: int = 0
    """How many of the voter's votes picked a side."""
    agreed: int = 0
    """Those of them that went to the model with the higher rating."""
    is_adjusted: bool = False
    is_behind: bool = False


def everyone(arena: Arena, voter: User, votes: list[OwnVote], favourite: str | None) -> Everyone:
    if reason := _why_not_compared(arena, voter):
        return Everyone(reason)
    if not (latest := latest_snapshot(arena)):
        return Everyone(_("The leaderboard is still being worked out. Look again in a moment."))
    board, is_behind = latest.boards.controlled, not is_up_to_date(arena, latest.revision)
    if board["verdict"]["kind"] not in ("winner", "too_close"):
        sentence = _("Everyone's votes together are too few to rank all the models.")
        return Everyone(sentence, is_behind=is_behind)
    picked = preferences(votes)
    return Everyone(
        _beside_the_favourite(board, favourite),
        ranks={row["id"]: rank_range(row) for row in board["models"]},
        picked=len(picked),
        agreed=_for_the_higher_rated(board, picked),
        is_adjusted=bool(board["style"]) or "weights" in board,
        is_behind=is_behind,
    )


def _why_not_compared(arena: Arena, voter: User) -> str:
    """Neither reason depends on whether this voter is excluded."""
    if awaits_crowd(arena):
        return _("Voting was anonymous, and too few people voted to compare you with the others.")
    if not arena.votes.counted().exclude(voter=voter).exists():
        return _("There are no other votes to compare yours with.")
    return ""


def _beside_the_favourite(board: Board, favourite: str | None) -> str:
    front = board["winner"] or board["models"][0]["model"]
    if board["winner"] and front == favourite:
        return _("It also won among everyone.")
    if board["winner"]:
        return _("Among everyone, %(model)s won.") % {"model": front}
    if front == favourite:
        return _("It is also in front among everyone, though not a proven winner.")
    return _("Among everyone, %(model)s is in front, though not a proven winner.") % {
        "model": front
    }


def _for_the_higher_rated(board: Board, picked: list[Preference]) -> int:
    rating = {row["id"]: row["rating"] for row in board["models"]}
    rated = [each for each in picked if each.winner in rating and each.loser in rating]
    return sum(rating[each.winner] > rating[each.loser] for each in rated)
