"""Groups that follow the sign-on provider, by what it said at each person's last sign-on."""

from collections.abc import Collection
from typing import Any, NamedTuple

from allauth.socialaccount.models import SocialAccount
from django.db import transaction
from django.db.models import QuerySet

from arena.accounts import audit
from arena.accounts.models import User
from arena.accounts.openid_claims import ClaimedGroups, groups_in
from arena.groups import members
from arena.groups.models import Group, GroupMember
from arena.locks import hold_lock


class Coverage(NamedTuple):
    """How many of an arena's people the provider has said what about."""

    signed_on: int
    with_groups: int
    withheld: int


def _last_said(people: QuerySet[User] | list[User]) -> dict[int, ClaimedGroups]:
    """By user id. allauth stores the provider's answers at each sign-on."""
    accounts: Any = SocialAccount.objects.filter(user__in=people).order_by("last_login")
    stored = accounts.values_list("user", "extra_data")
    return {user_id: groups_in(answers) for user_id, answers in stored}


def coverage(group: Group) -> Coverage:
    said = _last_said(members.people_of(group.arena)).values()
    return Coverage(
        signed_on=len(said),
        with_groups=sum(bool(each.names) for each in said),
        withheld=sum(each.is_withheld for each in said),
    )


def follow_claim(user: User) -> None:
    """After a sign-on, and when the person comes into an arena."""
    mapped = Group.objects.exclude(claim="")
    if not user.is_site_admin:
        mapped = mapped.filter(arena__memberships__user=user)
    if not (user.is_active and mapped.exists()):  # as at most sites, which then need no lock
        return
    with transaction.atomic():
        hold_lock("accounts")
        said = _last_said([user]).get(user.pk)
        for group in mapped.select_related("arena").order_by("pk"):
            is_named = said is not None and group.claim in said.names
            _settle(group, User.objects.filter(pk=user.pk), [user.pk] if is_named else [])


@transaction.atomic
def set_claim(group: Group, claim: str) -> None:
    """It takes effect at once. With none, those whom the provider had put in the group leave."""
    members.lock(group)
    if claim == group.claim:
        return
    group.claim = claim
    group.save(update_fields=["claim"])
    source = f"follow the sign-on group “{claim}”" if claim else "no longer follow single sign-on"
    audit.note(group.arena, f"Made the group {group} {source}.")
    people = members.people_of(group.arena)
    named = {pk for pk, said in _last_said(people).items() if claim and claim in said.names}
    _settle(group, people, named)


def _settle(group: Group, people: QuerySet[User], named: Collection[int]) -> None:
    """Of these people, the named are in the group. What an admin or a link decided stays."""
    by_claim = dict(group.members.filter(user__in=people).values_list("user", "by_claim"))
    taken_out = set(group.removals.filter(user__in=people).values_list("user", flat=True))
    come, go = [], []
    for user in people.order_by("email"):
        if user.pk not in named and by_claim.get(user.pk):
            go.append(user)
        elif user.pk in named and user.pk not in by_claim and user.pk not in taken_out:
            come.append(user)
    if not (come or go):
        return
    GroupMember.objects.bulk_create(GroupMember(group=group, user=it, by_claim=True) for it in come)
    group.members.filter(user__in=go).delete()
    members.log_people("Single sign-on put {people} in the group {group}.", group, come)
    members.log_people("Single sign-on took {people} out of the group {group}.", group, go)
    group.arena.revise()
