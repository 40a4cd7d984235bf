"""When a worker prepares an arena's answers. It is here since `votes` cannot use a `Refresher`."""

from datetime import timedelta

from django.db.models import BigIntegerField, Case, F, When

from arena.contests.models import Arena
from arena.operations.disk import NoRoom
from ratings.models import Refresh
from ratings.refit.refreshing import Refresher, Unfinished
from votes.shown.copies import code_stamp
from votes.shown.preparing import prepare_answers

SECONDS_A_TURN = 1
WAIT_FOR_ROOM = timedelta(hours=1)


def _prepare_some(arena: Arena) -> None:
    try:
        is_done = prepare_answers(arena, SECONDS_A_TURN)
    except NoRoom:
        raise Unfinished(WAIT_FOR_ROOM) from None  # Voting goes on without them, only slower.
    if not is_done:
        raise Unfinished


PREPARED_ANSWERS = Refresher(
    kind=Refresh.Kind.ANSWERS,
    version=code_stamp(),
    work=_prepare_some,
    # It moves on opening, on closing, and with each edit of an open arena.
    follows=Case(
        When(state=Arena.State.OPEN, then=F("edited_revision") + 1),
        default=0,
        output_field=BigIntegerField(),
    ),
    is_unseen=True,
)
