"""An admin's changes to the reasons that voters may give."""

import re
from collections import Counter

from django.db import transaction
from django.db.models import Sum

from arena.accounts import audit
from arena.contests.models import Arena
from arena.errors import UserError
from votes.models import Vote
from votes.reasons.packing import packed, tidied, unpacked

# One for each digit key.
MOST_REASONS = 9
MAX_REASON_CHARS = 40
# Python calls these unprintable, but Persian, Indic scripts and emoji need them.
JOINERS = re.compile("[\u200c\u200d]")


def times_given(arena: Arena) -> Counter[str]:
    """By reason, with those that are no longer asked. Excluded votes may yet come back."""
    spellings = {reason.casefold(): reason for reason in arena.reasons}
    votes = arena.votes.exclude(reasons="").filter(status__in=Vote.STANDING)
    votes = votes.exclude(source=Vote.Source.JUDGE).exclude(batch__is_published=False)
    given: Counter[str] = Counter()
    for reasons, number in votes.values_list("reasons").annotate(n=Sum("count")):
        for reason in unpacked(reasons):
            given[spellings.setdefault(reason.casefold(), reason)] += number
    return given


def checked(reason: str, others: list[str]) -> str:
    reason = tidied(reason)
    visible = JOINERS.sub("", reason).strip()
    if not (visible and visible.isprintable() and len(reason) <= MAX_REASON_CHARS):
        raise UserError(f"Write the reason in 1 to {MAX_REASON_CHARS} printable characters.")
    if reason.casefold() in map(str.casefold, others):
        raise UserError(f"“{reason}” is on the list already. Use other words.")
    return reason


def others_than(arena: Arena, reason: str) -> list[str]:
    if reason not in arena.reasons:
        raise UserError("That reason has been changed meanwhile. Check the list, and try again.")
    return [each for each in arena.reasons if each != reason]


@transaction.atomic
def add(arena: Arena, reason: str) -> None:
    _take_turn(arena)
    reason = checked(reason, arena.reasons)
    if len(arena.reasons) >= MOST_REASONS:
        raise UserError(f"There are keys for {MOST_REASONS} reasons. Stop asking one first.")
    _save(arena, [*arena.reasons, reason], f"Added the reason “{reason}”.")


@transaction.atomic
def stop_asking(arena: Arena, reason: str) -> None:
    """Votes that gave it keep it."""
    _take_turn(arena)
    _save(arena, others_than(arena, reason), f"Stopped asking the reason “{reason}”.")


@transaction.atomic
def rename(arena: Arena, old: str, new: str, *, in_past_votes: bool) -> None:
    _take_turn(arena)
    new = checked(new, others_than(arena, old))
    if new == old:
        return
    if in_past_votes:
        _reword_votes(arena, old, new)
    where = ", in past votes too" if in_past_votes else ""
    reasons = [new if each == old else each for each in arena.reasons]
    _save(arena, reasons, f"Renamed the reason “{old}” to “{new}”{where}.")


def _reword_votes(arena: Arena, old: str, new: str) -> None:
    votes = arena.votes.exclude(reasons="")
    for stored in set(votes.values_list("reasons", flat=True)):
        reworded = packed(
            new if each.casefold() == old.casefold() else each for each in unpacked(stored)
        )
        if reworded != stored:
            votes.filter(reasons=stored).update(reasons=reworded)


def _take_turn(arena: Arena) -> None:
    """Another admin may be changing the list too."""
    arena.lock()
    arena.refresh_from_db(fields=["reasons"])


def _save(arena: Arena, reasons: list[str], action: str) -> None:
    arena.reasons = reasons
    arena.save(update_fields=["reasons"])
    audit.note(arena, action)
    arena.revise()
