"""Who may see an arena. Each lookup both fetches and authorises."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied
from django.db.models import OuterRef, QuerySet, Subquery, Value
from django.http import Http404
from django.utils.translation import gettext_lazy as _

from arena import sql
from arena.accounts.models import User
from arena.contests.closing import close_due_arenas, close_if_due
from arena.contests.models import Arena, Exposure, Role

_WITH_MY_ROLE = f"""
    SELECT {sql.columns(Arena)},
        (SELECT role FROM contests_membership
         WHERE arena_id = contests_arena.id AND user_id = %(user)s),
        EXISTS (SELECT 1 FROM groups_categorylimit
                WHERE arena_id = contests_arena.id),
        EXISTS (SELECT 1 FROM groups_declinedcategory
                WHERE arena_id = contests_arena.id)
    FROM contests_arena WHERE slug = %(slug)s
"""

# Refusals are lazy: the page that shows one is translated, even if the page asked for is not.


class RemovedFromArena(Http404):
    """Django gives this name to 404.html, which tells a former member what has happened."""


def arenas_of(user: User) -> QuerySet[Arena]:
    """The arenas that this person belongs to, each with `my_role` set."""
    arenas = Arena.objects.exclude(slug__startswith=Arena.BEING_ERASED)
    close_due_arenas()
    if user.is_site_admin:
        return arenas.annotate(**{"my_role": Value(Role.ADMIN.value)})
    role = Subquery(user.memberships.filter(arena=OuterRef("pk")).values("role"))
    return arenas.filter(memberships__user=user).annotate(**{"my_role": role})


def _with_my_role(user: User, slug: str) -> Arena | None:
    for *row, role, has_limits, has_declines in sql.rows(_WITH_MY_ROLE, user=user.pk, slug=slug):
        arena = sql.instance(Arena, row)
        arena.my_role = role or ""
        arena.may_have_limits, arena.may_have_declines = bool(has_limits), bool(has_declines)
        return arena
    return None


def member_arena(user: User, slug: str) -> Arena:
    """An outsider gets 404, and so does not learn that the arena exists."""
    arena = _with_my_role(user, slug)
    if arena is None or arena.is_being_erased:
        raise Http404("No such arena.")
    if user.is_site_admin:
        arena.my_role = Role.ADMIN.value
    if not arena.my_role:
        if arena.removed_people.filter(pk=user.pk).exists():
            raise RemovedFromArena
        raise Http404("No such arena.")
    close_if_due(arena)
    return arena


def administered_arena(user: User, slug: str) -> Arena:
    arena = member_arena(user, slug)
    if arena.my_role != Role.ADMIN:
        raise PermissionDenied(_("Only this arena's admins can open this page."))
    return arena


def voting_arena(user: User, slug: str) -> Arena:
    arena = member_arena(user, slug)
    if arena.my_role == Role.VIEWER:
        raise PermissionDenied(_("Viewers do not vote. To vote, ask an admin to make you a voter."))
    return arena


def board_arena(user: User, slug: str) -> Arena:
    arena = member_arena(user, slug)
    if not arena.shows_me_board:
        raise PermissionDenied(_("Voters see the leaderboard once the arena has closed."))
    return arena


def detail_arena(user: User, slug: str) -> Arena:
    arena = member_arena(user, slug)
    if not arena.shows_me_detail:
        raise PermissionDenied(_("Voters see this page once the arena has closed."))
    return arena


def require_site_admin(user: User) -> None:
    if not user.is_site_admin:
        raise PermissionDenied(_("Only site admins can open this page."))


def expose(user: User, prompt_ids: Iterable[int]) -> None:
    """Call this before showing anyone the names behind these prompts' answers."""
    exposures = [Exposure(user=user, prompt_id=prompt_id) for prompt_id in set(prompt_ids)]
    Exposure.objects.bulk_create(exposures, ignore_conflicts=True)


def expose_all(user: User, arena: Arena) -> None:
    unseen = arena.prompts.exclude(fingerprint="").exclude(exposures__user=user)
    expose(user, unseen.values_list("pk", flat=True))
