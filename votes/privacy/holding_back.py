"""Which of an anonymous arena's votes may be shown yet, and in what order.

Staff's votes wait for a crowd before they are in any figure. They wait for closing before they are
listed one by one, or a list before and after one person votes would show all that they said.
Imported votes never wait: whoever uploaded them has the file.
"""

from arena.contests.models import SMALLEST_CROWD, Arena
from arena.errors import UserError
from votes.models import Vote, VoteQuerySet

UNTIL_CLOSED = (
    "Voting is anonymous, so single votes and comments are held back until the arena has closed "
    "and five people have voted."
)

# Two votes that agree in all of these read the same, so nothing is left of when each was cast.
_BY_CONTENT = (
    "prompt", "contestant_a", "contestant_b", "outcome", "comment", "reasons", "answer_a",
    "answer_b", "source", "count", "a_was_first", "pk",
)  # fmt: skip


def _voters_up_to_a_crowd(arena: Arena) -> int:
    """Excluded voters count, since nobody knows who they are."""
    standing = arena.votes.filter(status__in=[Vote.Status.COUNTED, Vote.Status.EXCLUDED])
    voters = standing.filter(voter__isnull=False).values("voter").distinct()
    return voters[:SMALLEST_CROWD].count()


def awaits_crowd(arena: Arena) -> bool:
    return arena.is_anonymous and _voters_up_to_a_crowd(arena) < SMALLEST_CROWD


def holds_back_lists(arena: Arena) -> bool:
    if not arena.is_anonymous:
        return False
    voters = _voters_up_to_a_crowd(arena)
    return voters > 0 and not (arena.is_closed and voters == SMALLEST_CROWD)


def for_figures(arena: Arena, votes: VoteQuerySet) -> VoteQuerySet:
    return without_staff(votes) if awaits_crowd(arena) else votes


def without_staff(votes: VoteQuerySet) -> VoteQuerySet:
    return votes.filter(voter=None)


def for_lists(arena: Arena, votes: VoteQuerySet) -> VoteQuerySet:
    """In an anonymous arena they are sorted by what they say. Otherwise their order is kept."""
    if not arena.is_anonymous:
        return votes
    shown = for_figures(arena, votes) if arena.is_closed else without_staff(votes)
    return shown.order_by(*_BY_CONTENT)


def check_may_list(arena: Arena) -> None:
    """For a file or an API reply, where leaving votes out would go unnoticed."""
    if holds_back_lists(arena):
        raise UserError(UNTIL_CLOSED)
