"""Finding a judge by its name, and refusing one that cannot be relied on."""

from dataclasses import dataclass, replace

from arena.contests.models import Arena
from arena.errors import UserError
from arena.text.checks import is_check
from arena.wording import listed
from ratings.findings.subject import Subject
from ratings.judges.advice import advise
from ratings.judges.cards import Card
from ratings.judges.examining import examine_judges
from votes.judges.models import CHECKS, Instructions
from votes.judges.runs import LEAST_REPLIES


@dataclass(frozen=True)
class Examined:
    name: str
    card: Card
    instructions: Instructions | None = None
    """None for a judge that is known only from files."""
    was_refused: bool = False
    """With earlier instructions."""


def reliable_judge(subject: Subject, name: str) -> Examined | None:
    """None for checks by program."""
    arena, cards = subject.arena, {card.judge: card for card in examine_judges(subject)}
    imported = [each for each, card in cards.items() if each and not card.connected]
    if judge := arena.judges.filter(name=name).first():
        *earlier, current = judge.instructions.all()
        own = {label: card for label, card in cards.items() if card.connected}
        was_refused = any(_refusal(own[each.label]) for each in earlier if each.label in own)
        card = own.get(current.label) or Card(judge=current.label, connected=True)
        found = Examined(name, card, current, was_refused)
    elif name in imported:
        found = Examined(name, cards[name])
    elif name.casefold() == CHECKS:
        _require_checks(arena)
        return None
    else:
        names = sorted({*arena.judges.values_list("name", flat=True), *imported})
        choices = listed([repr(each) for each in (*names, CHECKS)], most=20)
        raise UserError(f"This arena has no judge named {name!r}. It has {choices}.")
    if refusal := _refusal(found.card):
        raise UserError(
            f"The gate refuses the judge {name!r}. {refusal} Use another judge, or staff votes."
        )
    return found


def lasting_record(card: Card) -> Card:
    """Without calls that brought no reply, which the next run repeats, or one early mishap."""
    is_early = card.verdicts + card.unreadable < LEAST_REPLIES
    return replace(card, unanswered=0, unreadable=0 if is_early else card.unreadable)


def _refusal(card: Card) -> str:
    trust, advice = advise(lasting_record(card))
    return advice if trust == "no" else ""


def _require_checks(arena: Arena) -> None:
    expected = arena.prompts.in_use().exclude(expected="").values_list("expected", flat=True)
    if not any(map(is_check, expected)):
        raise UserError(
            "No prompt has an expected answer that a program can check. "
            "Add some, or use another judge."
        )
