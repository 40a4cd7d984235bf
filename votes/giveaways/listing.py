"""Which answers may give their author away. They are shown as voters see them, with no author."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from arena.contests.blinding import EXCERPT_CONTEXT, Excerpt, for_prompt, masker_for
from arena.contests.models import Answer, Arena, Prompt
from arena.groups.limits import NOTHING, Hidden
from arena.text.caching import brief_cache
from arena.text.masking import Masker
from votes.models import GiveawayReport

# Looking for names takes a page's time, about a second for this many answers.
ANSWERS_AT_A_TIME = 2000


@dataclass(frozen=True)
class Giveaway:
    answer: Answer
    turns: list[str]
    """With names masked."""
    names: list[Excerpt]
    """Those that masking leaves in view."""

    @property
    def is_dealt(self) -> bool:
        return self.answer.is_standing


class Search(NamedTuple):
    """The answers with a visible name, among one part of those that can be dealt."""

    answer_ids: list[int]
    start: int
    end: int
    total: int


def answers_of(arena: Arena) -> QuerySet[Answer]:
    answers = Answer.objects.filter(prompt__arena=arena)
    return (
        answers.exclude(prompt__status=Prompt.Status.ERASED).select_related("prompt").order_by("pk")
    )


def open_reports(arena: Arena) -> QuerySet[GiveawayReport]:
    """Those that came after any decision on their answer."""
    is_new = Q(answer__review=None) | Q(reported_at__gt=F("answer__review__reviewed_at"))
    reports = GiveawayReport.objects.filter(is_new, battle__arena=arena)
    reports = reports.exclude(answer__prompt__status=Prompt.Status.ERASED)
    return reports.exclude(answer__review__is_withheld=True).order_by("pk")


def withheld(arena: Arena) -> QuerySet[Answer]:
    return answers_of(arena).filter(review__is_withheld=True)


def search_for_names(arena: Arena, start: int = 0, hidden: Hidden = NOTHING) -> Search:
    dealable = Answer.objects.dealable().filter(contestant__arena=arena).order_by("pk")
    dealable = hidden.left_out_of(dealable, "prompt")
    part = dealable.values_list("pk", "fingerprint")[start : start + ANSWERS_AT_A_TIME]
    answers = tuple(part)
    found = answers_of(arena).filter(pk__in=_with_names(masker_for(arena), answers), review=None)
    undecided = list(found.values_list("pk", flat=True))
    return Search(undecided, start, start + len(answers), dealable.count())


@brief_cache(megabytes=4)
def _with_names(masker: Masker, answers: tuple[tuple[int, str], ...]) -> list[int]:
    """Each answer is its id and fingerprint, since an id may be used again after an undo."""
    found = []
    for answer in Answer.objects.filter(pk__in=dict(answers)).select_related("prompt").iterator():
        assert answer.prompt is not None
        asked, texts = answer.prompt.turns, answer.visible_turns
        if any(for_prompt(masker, answer.prompt).visible_names(asked, texts)):
            found.append(answer.pk)
    return found


def as_giveaway(masker: Masker, answer: Answer) -> Giveaway:
    assert answer.prompt is not None
    asked, texts = answer.prompt.turns, answer.visible_turns
    masker = for_prompt(masker, answer.prompt)
    masked = [turn.text for turn in masker.mask_conversation(asked, texts)]
    names: dict[str, Excerpt] = {}
    for text, shown, spans in zip(texts, masked, masker.visible_names(asked, texts), strict=True):
        for start, end in spans:
            # From the masked text, since the original may have a hidden name close by.
            before, name, after = shown.partition(text[start:end])
            if name and name not in names:
                names[name] = Excerpt(before[-EXCERPT_CONTEXT:], name, after[:EXCERPT_CONTEXT])
    return Giveaway(answer, masked, list(names.values()))
