"""Who can be dealt a limited category. That is its group, unless the group is too small."""

from django.db.models import Count, Q

from arena.accounts.models import User
from arena.contests.models import SMALLEST_CROWD, Arena, Membership, Role
from arena.groups.limits import NOTHING, Hidden, closed_to, in_categories, limited_categories
from arena.groups.models import GroupMember


def not_dealt_to(voter: User, arena: Arena) -> Hidden:
    if not (limits := limited_categories(arena)):
        return NOTHING
    too_small = _short_of_voters(arena, limits) if arena.is_anonymous else set()
    return in_categories(arena, closed_to(voter, limits) | too_small)


def dealt_to_nobody(arena: Arena) -> Hidden:
    return in_categories(arena, _short_of_voters(arena, limited_categories(arena)))


def voters_needed(arena: Arena) -> int:
    """In an anonymous arena, the category of a vote must not tell who cast it."""
    return SMALLEST_CROWD if arena.is_anonymous else 1


def voters_by_group(arena: Arena) -> dict[int, int]:
    """A group in which nobody can vote is missing."""
    voting = Membership.objects.filter(arena=arena).exclude(role=Role.VIEWER).values("user")
    can_vote = Q(user__in=voting) | Q(user__is_site_admin=True)
    members = GroupMember.objects.filter(can_vote, group__arena=arena, user__is_active=True)
    return dict(members.values_list("group").annotate(number=Count("*")))


def _short_of_voters(arena: Arena, limits: dict[str, int]) -> set[str]:
    voters = voters_by_group(arena) if limits else {}
    return {name for name, group in limits.items() if voters.get(group, 0) < voters_needed(arena)}
