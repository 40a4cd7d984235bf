"""What an arena's leaderboard and report say about it besides the board's own caveats."""

from collections.abc import Iterator
from dataclasses import dataclass

from arena.contests.models import AnswerReview, Arena
from arena.languages.words import any_of, grouped, ngettext
from arena.languages.words import gettext as _
from ratings.findings.stored import FindingType
from ratings.refit.weighting import are_all_votes_on, zero_weighted


@dataclass(frozen=True)
class OnePersonDecides:
    """It is stored as facts, so that each reader gets the sentence in their own language."""

    leader: str
    instead: list[str]
    """Who would be in front, without each such person. Empty if nobody else has voted."""

    def __str__(self) -> str:
        if not self.instead:
            return _("One person's votes decide the leader: nobody else has voted.")
        if len(self.instead) == 1:
            sentence = _(
                "One person's votes decide the leader: without that person, "
                "%(models)s would be in front of %(leader)s."
            )
        else:
            sentence = _(
                "One person's votes decide the leader: without any one of %(number)s voters, "
                "%(models)s would be in front of %(leader)s."
            )
        return sentence % {
            "number": grouped(len(self.instead)),
            "models": any_of(sorted(set(self.instead))),
            "leader": self.leader,
        }


# The analysis of voters stores these. They stand above the table.
WARNINGS = FindingType("warnings", list[OnePersonDecides], version=2)


def about_arena(arena: Arena) -> Iterator[str]:
    if arena.prompts.exclude(family="").exists():
        yield _("Rewordings of one task count as one prompt.")
    if arena.goal == Arena.Goal.CATEGORIES:
        yield _(
            "Categories whose choice is in doubt are dealt more often, and so count for more here "
            "than their share of the prompts."
        )
    if (unwanted := zero_weighted(arena)) and are_all_votes_on(arena, arena.weight_by, unwanted):
        yield _("The weights are not used for now, because every vote is on prompts weighted 0.")
    withheld = AnswerReview.objects.filter(answer__contestant__arena=arena, is_withheld=True)
    if number := withheld.count():
        yield ngettext(
            "An admin has withheld %(number)s answer whose author could be told. "
            "Votes that were cast before then still count.",
            "An admin has withheld %(number)s answers whose author could be told. "
            "Votes that were cast before then still count.",
            number,
        ) % {"number": grouped(number)}
