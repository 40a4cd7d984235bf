from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from arena import sql
from arena.contests.models import Arena
from arena.text.caching import brief_cache
from arena.web import LongTextField
from votes.ballots import Ballot
from votes.casting import MAX_COMMENT_CHARS
from votes.models import Criterion, Vote

SKIP = "skip"
NOT_MY_FIELD = "not_my_field"
# "I can tell who wrote this", with the sides that each choice is about.
REPORTS = {"report_a": "a", "report_b": "b", "report_both": "ab"}
CSRF_FIELD = "csrfmiddlewaretoken"

_OUTCOMES = frozenset(Vote.Outcome.values)
_SCORE = "score_"
_ASKED_CRITERIA = """
    SELECT id, name, scale, less_is_better FROM votes_criterion
    WHERE arena_id = %(arena)s AND is_asked AND is_for_live = %(live)s ORDER BY id
"""


def _score_field(criterion_id: int, side: str) -> str:
    return f"{_SCORE}{criterion_id}_{side}"


def asked_criteria(arena_id: int, *, live: bool) -> list[Criterion]:
    return [
        Criterion(id=pk, arena_id=arena_id, name=name, scale=scale, less_is_better=bool(less))
        for pk, name, scale, less in sql.rows(_ASKED_CRITERIA, arena=arena_id, live=live)
    ]


@brief_cache(megabytes=1, unseen_bytes=10_000)
def _usual_fields(reasons: tuple[str, ...]) -> dict[str, forms.Field]:
    """Forms share these and never change them. Declared fields would be copied for every vote."""
    choices = (*Vote.Outcome.values, SKIP, NOT_MY_FIELD, *REPORTS)
    return {
        "choice": forms.ChoiceField(choices=[(each, each) for each in choices]),
        "comment": LongTextField(limit=MAX_COMMENT_CHARS, required=False),
        "reasons": forms.MultipleChoiceField(
            choices=[(each, each) for each in reasons], required=False
        ),
        # The page sets it once a choice on this battle has had no reply.
        "unconfirmed": forms.BooleanField(required=False),
        # In a live battle, how many turns the page showed.
        "turns": forms.IntegerField(required=False),
    }


def ballot_in(data: QueryDict, arena: Arena) -> Ballot | None:
    """None unless it is a valid vote. Most say nothing but the choice, and need no form."""
    if (choice := data.get("choice", "")) not in _OUTCOMES:
        return None
    if {name for name, values in data.lists() if any(values)} <= {"choice", CSRF_FIELD}:
        return Ballot(Vote.Outcome(choice))
    form = VoteForm(arena, data)
    return form.ballot() if form.is_valid() else None


class VoteForm(forms.Form):
    def __init__(
        self,
        arena: Arena,
        data: Any = None,
        *,
        live: bool = False,
        draft: Ballot | None = None,
        has_rubric: bool = True,
    ) -> None:
        """`draft` fills in what an undone vote had. Whoever knows of no rubric saves a query."""
        super().__init__(data)
        self._arena_id, self._live = arena.pk, live
        self._reasons: list[str] = arena.reasons
        self.fields.update(_usual_fields(tuple(self._reasons)))
        if not has_rubric:
            self.criteria = []
        # Most votes have no score, and so need no rubric unless the form is shown again.
        has_scores = any(name.startswith(_SCORE) for name in self.data)
        self._scored = self.criteria if has_scores else []
        self._add_score_fields(self._scored)
        if draft:
            scores = {_score_field(*key): value for key, value in draft.scores.items()}
            self.initial = {"comment": draft.comment, "reasons": draft.reasons, **scores}

    @cached_property
    def criteria(self) -> list[Criterion]:
        return asked_criteria(self._arena_id, live=self._live)

    def _add_score_fields(self, criteria: list[Criterion]) -> None:
        for criterion in criteria:
            for side in "ab":
                self.fields[_score_field(criterion.pk, side)] = forms.TypedChoiceField(
                    label=_("Answer %(side)s") % {"side": side.upper()},
                    choices=criterion.options,
                    coerce=int,
                    empty_value=None,
                    required=False,
                    widget=forms.RadioSelect,
                )

    def offered_reasons(self) -> list[tuple[str, bool]]:
        """Each one, and whether it is ticked."""
        ticked = self["reasons"].value() or ()
        return [(each, each in ticked) for each in self._reasons]

    def rubric(self) -> Iterator[tuple[Criterion, list[forms.BoundField]]]:
        self._add_score_fields(self.criteria)
        for criterion in self.criteria:
            yield criterion, [self[_score_field(criterion.pk, side)] for side in "ab"]

    @property
    def is_skip(self) -> bool:
        return self.cleaned_data["choice"] in (SKIP, NOT_MY_FIELD)

    @property
    def declines_category(self) -> bool:
        return bool(self.cleaned_data["choice"] == NOT_MY_FIELD)

    @property
    def reported_sides(self) -> str:
        return REPORTS.get(self.cleaned_data["choice"], "")

    def ballot(self) -> Ballot:
        data = self.cleaned_data
        keys = [(criterion.pk, side) for criterion in self._scored for side in "ab"]
        scores = {key: value for key in keys if (value := data[_score_field(*key)]) is not None}
        return Ballot(Vote.Outcome(data["choice"]), data["comment"], scores, tuple(data["reasons"]))

    def problem(self) -> str:
        if errors := self.errors.get("comment"):
            return _("Your vote was not saved because of its comment. %(problem)s") % {
                "problem": errors[0]
            }
        if "choice" in self.errors:
            return _("Choose A, B, Tie or Both bad.")
        if "reasons" in self.errors:
            return _(
                "Nothing was saved, because the reasons have changed. Check yours and choose again."
            )
        return _("Your vote was not saved, because the rubric has changed. Check your scores.")


class UndoForm(forms.Form):
    """What the page was showing, which may not be what the server dealt last."""

    showing = forms.UUIDField(required=False)
    unconfirmed = forms.BooleanField(required=False)
