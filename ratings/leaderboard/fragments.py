"""Rendering a board once for all who watch it: after a refit, they ask within a second or two."""

import time
from collections.abc import Callable, Hashable

from django.utils.translation import get_language

from arena.contests.models import Arena, Role
from arena.text.caching import BriefCache
from arena.web import Request
from ratings.leaderboard.freshness import Freshness

# A few remarks, such as which other pages are in use, can change without a refit.
SECONDS_KEPT = 5
# Votes move these, and the board shows nothing of that until the next snapshot.
_MOVED_BY_VOTES = ("revision", "stale_since")
_SETTINGS = [each.attname for each in Arena._meta.fields if each.name not in _MOVED_BY_VOTES]

_fragments: BriefCache[str] = BriefCache(megabytes=4)


def shared_fragment(
    request: Request, arena: Arena, state: Freshness, render: Callable[[], str]
) -> str:
    if arena.my_role == Role.ADMIN:  # They are few, and expect to see their own changes at once.
        return render()
    return _fragments.get_or_make(_all_that_it_depends_on(request, arena, state), render)


def _all_that_it_depends_on(request: Request, arena: Arena, state: Freshness) -> Hashable:
    return (
        repr([getattr(arena, name) for name in _SETTINGS]),
        arena.my_role,
        get_language(),
        state.stamp,
        repr([each for each in request.GET.lists() if each[0] != "seen"]),
        time.monotonic() // SECONDS_KEPT,
    )
