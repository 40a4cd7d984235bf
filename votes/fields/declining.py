"""A voter's "not my field": they are not dealt that category until they take it back."""

from collections import defaultdict

from django.db import transaction

from arena.accounts.models import User
from arena.contests.models import SMALLEST_CROWD, Arena
from arena.groups.limits import folded, in_categories
from arena.groups.models import DeclinedCategory
from votes import casting
from votes.models import Battle


@transaction.atomic
def decline(battle: Battle, *, replaces: bool = False) -> str:
    """Skip the battle, and return its category. That is empty if the prompt has lost it."""
    casting.skip_or_explain(battle, replaces=replaces)
    if category := battle.prompt.category:
        said = {"arena": battle.arena, "voter_id": battle.voter_id, "category": category}
        DeclinedCategory.objects.update_or_create(battle_id=battle.pk, defaults=said)
        battle.arena.may_have_declines = True
    return category


def take_back(arena: Arena, voter: User, category: str) -> None:
    mine = arena.declines.filter(voter=voter)
    same = [each.pk for each in mine if folded(each.category) == folded(category)]
    mine.filter(pk__in=same).delete()


def declined_by(voter: User, arena: Arena) -> list[str]:
    """Each category once, in the order of the alphabet."""
    if not arena.may_have_declines:
        return []
    declined = arena.declines.filter(voter=voter).values_list("category", flat=True)
    spelling = {folded(category): category for category in declined}
    return [spelling[name] for name in sorted(spelling)]


def declined_prompts(voter: User, arena: Arena) -> set[int]:
    """As they are labelled now, so it covers prompts and spellings that were added since."""
    return in_categories(arena, {folded(each) for each in declined_by(voter, arena)}).prompt_ids()


def people_by_category(arena: Arena) -> list[tuple[str, int]]:
    """For admins, the most declined first. An anonymous arena keeps small numbers to itself."""
    spelling: dict[str, str] = {}
    people = defaultdict(set)
    for category, voter_id in arena.declines.order_by("pk").values_list("category", "voter"):
        people[spelling.setdefault(folded(category), category)].add(voter_id)
    least = SMALLEST_CROWD if arena.is_anonymous else 1
    counts = [(name, len(voters)) for name, voters in people.items() if len(voters) >= least]
    return sorted(counts, key=lambda each: (-each[1], each[0]))
