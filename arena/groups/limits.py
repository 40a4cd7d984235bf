"""Which prompts a person may not read, because their category is limited to another group.

Whatever shows or deals a prompt's text, files, answers, comments or judges' reasons asks
`hidden_from`. It is worked out from the prompts as they are now, so it covers any added later.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from arena.accounts.models import User
from arena.contests.models import Arena, Prompt
from arena.contests.models.prompts import PromptQuerySet
from arena.files.spellings import plain_name
from arena.groups.models import CategoryLimit, GroupMember

_Rows = TypeVar("_Rows", bound=QuerySet[Any, Any])


def folded(category: str) -> str:
    """Equal for spellings that differ only in case, spacing or characters that look alike."""
    letters = unicodedata.normalize("NFKC", plain_name(category)).casefold()
    seen = "".join(each for each in letters if unicodedata.category(each) != "Cf")
    return " ".join(seen.split())


@dataclass(frozen=True)
class Hidden:
    """Some of an arena's prompts. It is false if there are none."""

    arena_id: int = 0
    spellings: frozenset[str] = frozenset()
    """Of their categories, as the prompts have them."""
    earlier_wordings: frozenset[int] = frozenset()
    """Prompts of other categories, which an edit replaced with one of these."""

    def __bool__(self) -> bool:
        return bool(self.spellings)

    def covers(self, prompt: Prompt | None) -> bool:
        if prompt is None:
            return False
        return prompt.category in self.spellings or prompt.pk in self.earlier_wordings

    def prompts(self) -> QuerySet[Prompt]:
        if not self:
            return Prompt.everything.none()
        mine = Q(category__in=self.spellings) | Q(pk__in=self.earlier_wordings)
        return Prompt.everything.filter(mine, arena=self.arena_id)

    def listed(self) -> PromptQuerySet:
        """Without those that are erased, or of an import that has not finished."""
        if not self:
            return Prompt.objects.none()
        shown = Prompt.objects.filter(pk__in=self.prompts().values("pk"))
        return shown.exclude(status=Prompt.Status.ERASED)

    def count(self) -> int:
        return self.listed().count()

    def count_in_use(self) -> int:
        return self.listed().in_use().count()

    def prompt_ids(self) -> set[int]:
        return set(self.prompts().values_list("pk", flat=True)) if self else set()

    def left_out_of(self, rows: _Rows, prompt: str = "pk") -> _Rows:
        """The other rows. `prompt` is the path from a row to its prompt, such as "vote__prompt"."""
        return rows.exclude(**{f"{prompt}__in": self.prompts().values("pk")}) if self else rows


NOTHING = Hidden()


def hidden_from(user: User | None, arena: Arena) -> Hidden:
    """No role gets round a limit. With no user, it is all that is limited to anyone."""
    return in_categories(arena, closed_to(user, limited_categories(arena)))


def check_may_read(user: User, arena: Arena, prompt: Prompt | None) -> None:
    if hidden_from(user, arena).covers(prompt):
        raise PermissionDenied(gettext("This is limited to a group that you are not in."))


def limited_categories(arena: Arena) -> dict[str, int]:
    """The id of each one's group, by its `folded` name."""
    if not arena.may_have_limits:
        return {}
    limits = CategoryLimit.objects.filter(arena=arena).values_list("category", "group")
    return {folded(category): group for category, group in limits}


def closed_to(user: User | None, limits: Mapping[str, int]) -> set[str]:
    """Those of the `limited_categories` whose group this person is not in."""
    if not (user and limits):
        return set(limits)
    mine = set(GroupMember.objects.filter(user=user).values_list("group", flat=True))
    return {name for name, group in limits.items() if group not in mine}


def would_open(limits: Mapping[str, int], category: str, new_category: str) -> bool:
    """Whether a prompt that is relabelled so could be read by someone outside its group."""
    group = limits.get(folded(category)) if limits else None
    return group is not None and group != limits.get(folded(new_category))


def in_categories(arena: Arena, names: Collection[str]) -> Hidden:
    """The prompts of these categories, by their `folded` names, with their earlier wordings."""
    if not names:
        return NOTHING
    categories = Prompt.everything.filter(arena=arena).values_list("category", flat=True)
    spellings = frozenset(each for each in categories.distinct() if folded(each) in names)
    return Hidden(arena.pk, spellings, _earlier_wordings(arena, spellings))


def _earlier_wordings(arena: Arena, spellings: frozenset[str]) -> frozenset[int]:
    """An edit leaves the old text behind, under whatever category it had then."""
    replaced, reached = defaultdict(list), []
    edited = Prompt.everything.filter(arena=arena, replaced_by__isnull=False)
    edits = edited.values_list("pk", "category", "replaced_by", "replaced_by__category")
    for pk, category, successor, its_category in edits:
        if category not in spellings:
            replaced[successor].append(pk)
            if its_category in spellings:
                reached.append(successor)
    found = set()
    while reached:
        earlier = replaced.pop(reached.pop(), [])
        found.update(earlier)
        reached += earlier
    return frozenset(found)
