"""Telling an arena's chat channels, once, that its choice is safe."""

from arena.contests.models import Arena
from arena.notices.announcing import announce
from arena.notices.models import Channel, Event
from ratings.leaderboard.headline import is_settled, standing_choice
from ratings.refit.snapshots import latest_snapshot


def newly_safe() -> list[Arena]:
    untold = Channel.objects.filter(arena__state=Arena.State.OPEN).exclude(
        notices__event=Event.SAFE
    )
    arenas = {each.arena for each in untold.select_related("arena") if Event.SAFE in each.events}
    return list(filter(_has_safe_choice, arenas))


def announce_safe_choices() -> None:
    for arena in newly_safe():
        announce(arena.pk, Event.SAFE)


def _has_safe_choice(arena: Arena) -> bool:
    """As the leaderboard's first line says it: safe, with no question left open."""
    if not (latest := latest_snapshot(arena)):
        return False
    board = latest.boards.chosen(style=True)
    return standing_choice(board) is not None and is_settled(board)
