"""Voting, skipping and undoing. Each is safe to repeat: a battle has at most one vote."""

import uuid
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.accounts.models import User
from arena.contests.models import Answer, Arena, Exposure, Prompt
from arena.errors import UserError
from arena.groups.limit_reach import not_dealt_to
from arena.prepared import prepared
from votes.identical.ties import add_ties, take_back_ties
from votes.models import Battle, Exclusion, RubricScore, Vote
from votes.reasons.packing import packed, unpacked
from votes.tallies import add_to_tallies

MAX_COMMENT_CHARS = 2000
STANDING = (Vote.Status.COUNTED, Vote.Status.EXCLUDED)

Scores = Mapping[tuple[int, str], int]
"""By criterion id and side."""


@dataclass(frozen=True)
class Ballot:
    outcome: Vote.Outcome
    comment: str = ""
    scores: Scores = field(default_factory=dict)
    reasons: tuple[str, ...] = ()


class Erased(UserError):
    def __init__(self) -> None:
        super().__init__(_("That task has been erased, so nothing was recorded."))


def check_not_erased(battle: Battle) -> None:
    """Call it with the arena locked."""
    if is_erased(battle):
        raise Erased


def is_erased(battle: Battle) -> bool:
    return Prompt.everything.filter(pk=battle.prompt_id, status=Prompt.Status.ERASED).exists()


def _check_still_blind(battle: Battle) -> None:
    """It also locks the arena, so that closing it or excluding the voter cannot slip between."""
    still_open = Arena.objects.filter(pk=battle.arena_id, state=Arena.State.OPEN)
    dates = list(still_open.select_for_update(no_key=True).values_list("closes_at", flat=True))
    if not dates or (dates[0] and dates[0] <= timezone.now()):
        raise UserError(_("Voting has closed, so that was not recorded."))
    if _exposures(battle.voter_id, battle.prompt_id):
        raise UserError(_("You have seen who wrote those answers, so that was not recorded."))


def _decide(battle: Battle, state: Battle.State) -> bool:
    waiting = Battle.objects.filter(pk=battle.pk, state=Battle.State.WAITING)
    return bool(waiting.update(state=state, decided_at=timezone.now()))


def _count(battle: Battle, vote: Vote, change: int) -> None:
    # After a merge the battle may still name a model that is gone.
    low, high = sorted((vote.contestant_a_id, vote.contestant_b_id))
    add_to_tallies([(low, high, battle.prompt_id, change)])


@transaction.atomic
def cast(battle: Battle, ballot: Ballot, *, replaces: bool = False) -> None:
    """`replaces` is for a voter who never learnt whether their earlier choice had arrived."""
    _check_still_blind(battle)
    if is_limited(battle):
        raise UserError(_("That task is now limited to a group, so your vote was not recorded."))
    if not _decide(battle, Battle.State.VOTED):
        check_not_erased(battle)
        earlier = standing_vote(battle)
        if earlier and earlier.outcome == ballot.outcome:
            _amend(earlier, ballot, replaces=replaces)
            return
        if not replaces:
            raise UserError(_what_stands(earlier))
        undo(battle)
        _decide(battle, Battle.State.VOTED)
    [(author_a, origin)] = _author(battle.answer_a_id)
    [(author_b, _origin)] = _author(battle.answer_b_id)
    if is_withdrawn(battle) or author_a == author_b:  # Undo can bring back a pair that was merged
        check_not_erased(battle)
        raise UserError(_("An admin has withdrawn that pair, so your vote was not recorded."))
    is_live = origin == Answer.Origin.LIVE
    is_excluded = _is_excluded(battle, has_words=is_live or bool(ballot.comment))
    vote = Vote.objects.create(
        arena_id=battle.arena_id,
        source=Vote.Source.LIVE if is_live else Vote.Source.STAFF,
        outcome=ballot.outcome,
        status=Vote.Status.EXCLUDED if is_excluded else Vote.Status.COUNTED,
        battle=battle,
        voter_id=battle.voter_id,
        a_was_first=True,
        prompt_id=battle.prompt_id,
        answer_a_id=battle.answer_a_id,
        answer_b_id=battle.answer_b_id,
        contestant_a_id=author_a,
        contestant_b_id=author_b,
        comment=ballot.comment,
        reasons=packed(ballot.reasons),
        cast_at=timezone.now(),
        revision=Vote.JUST_ARRIVED,
    )
    _save_scores(vote, ballot.scores)
    _count(battle, vote, 0 if is_excluded else +1)
    if not is_live:
        add_ties(vote)


def _is_excluded(battle: Battle, *, has_words: bool) -> bool:
    """As in `exclusions.apply`, an anonymous arena counts any vote that came with words."""
    if not _exclusions(battle.arena_id, battle.voter_id):
        return False
    return not (has_words and battle.arena.is_anonymous)


def _save_scores(vote: Vote, scores: Scores) -> None:
    RubricScore.objects.bulk_create(
        RubricScore(vote=vote, criterion_id=criterion_id, side=side, value=value)
        for (criterion_id, side), value in scores.items()
    )


def _amend(vote: Vote, ballot: Ballot, *, replaces: bool) -> None:
    """The same choice again. From an old tab it may add to the ballot, but erases nothing."""
    stored = ballot_of(vote)
    if not replaces:
        scores = {**stored.scores, **ballot.scores}
        reasons = unpacked(packed(stored.reasons + ballot.reasons))
        ballot = Ballot(ballot.outcome, ballot.comment or stored.comment, scores, reasons)
    if ballot != stored:
        vote.comment, vote.reasons = ballot.comment, packed(ballot.reasons)
        if vote.status == Vote.Status.EXCLUDED and vote.comment and vote.arena.is_anonymous:
            assert vote.battle is not None
            vote.status = Vote.Status.COUNTED
            _count(vote.battle, vote, +1)
        vote.save(update_fields=["comment", "reasons", "status"])
        vote.scores.all().delete()
        _save_scores(vote, ballot.scores)
        vote.arena.revise()


def _what_stands(vote: Vote | None) -> str:
    if vote is None:
        return _("You had already skipped that pair, so this vote was not recorded.")
    return _("You had already answered that pair, and your first choice stands: %(outcome)s.") % {
        "outcome": vote
    }


def skip(battle: Battle) -> None:
    """A vote that the battle has already stays."""
    _decide(battle, Battle.State.SKIPPED)


@transaction.atomic
def skip_or_explain(battle: Battle, *, replaces: bool) -> None:
    if replaces:
        undo(battle)
    skip(battle)
    if vote := standing_vote(battle):
        raise UserError(_what_stands(vote))


@transaction.atomic
def undo(battle: Battle) -> None:
    """Deal the battle again, taking back its vote, its report or its "not my field"."""
    _check_still_blind(battle)
    Battle.objects.filter(pk=battle.pk).update(state=Battle.State.WAITING, decided_at=None)
    battle.reports.all().delete()
    battle.arena.declines.filter(battle_id=battle.pk).delete()
    if vote := standing_vote(battle):
        battle.votes.filter(pk=vote.pk).update(
            status=Vote.Status.RETRACTED, revision=Vote.JUST_ARRIVED
        )
        _count(battle, vote, -1 if vote.status == Vote.Status.COUNTED else 0)
        take_back_ties(vote)


def standing_vote(battle: Battle) -> Vote | None:
    return battle.votes.not_automatic().filter(status__in=STANDING).first()


def undone_ballot(battle: Battle) -> Ballot | None:
    """What the voter last said of a battle that is waiting again."""
    vote = battle.votes.not_automatic().order_by("pk").last()
    return ballot_of(vote) if vote else None


def ballot_of(vote: Vote) -> Ballot:
    scores = {(each.criterion_id, each.side): each.value for each in vote.scores.all()}
    return Ballot(Vote.Outcome(vote.outcome), vote.comment, scores, unpacked(vote.reasons))


def is_withdrawn(battle: Battle) -> bool:
    return bool(_withheld([battle.answer_a_id, battle.answer_b_id]))


def is_limited(battle: Battle) -> bool:
    """Since it was dealt, its category may have been limited, or the voter have left the group."""
    if not battle.arena.may_have_limits:
        return False
    return not_dealt_to(battle.voter, battle.arena).covers(battle.prompt)


def last_decided(arena: Arena, voter: User) -> uuid.UUID | None:
    """The id of the battle that Undo would bring back."""
    return next((pk for (pk,) in _last_decided(arena.pk, voter.pk)), None)


def votes_by(arena: Arena, voter: User) -> int:
    return sum(number for (number,) in _voted(arena.pk, voter.pk))


@prepared
def _last_decided(arena_id: int, voter_id: int) -> QuerySet[Battle, Any]:
    decided = Battle.objects.filter(arena=arena_id, voter=voter_id, decided_at__isnull=False)
    blind = decided.exclude(prompt__in=Exposure.objects.filter(user=voter_id).values("prompt"))
    return blind.order_by("-decided_at").values_list("pk")[:1]


@prepared
def _voted(arena_id: int, voter_id: int) -> QuerySet[Battle, Any]:
    voted = Battle.objects.filter(arena=arena_id, voter=voter_id, state=Battle.State.VOTED)
    return voted.values("voter").annotate(number=Count("*")).values_list("number")


@prepared
def _author(answer_id: int) -> QuerySet[Answer, Any]:
    return Answer.everything.filter(pk=answer_id).values_list("contestant", "origin")


@prepared
def _exposures(voter_id: int, prompt_id: int) -> QuerySet[Exposure, Any]:
    return Exposure.objects.filter(user=voter_id, prompt=prompt_id).values_list("pk")


@prepared
def _exclusions(arena_id: int, voter_id: int) -> QuerySet[Exclusion, Any]:
    return Exclusion.objects.filter(arena=arena_id, voter=voter_id).values_list("pk")


@prepared
def _withheld(answer_ids: Collection[int]) -> QuerySet[Answer, Any]:
    is_gone = Q(review__is_withheld=True) | Q(prompt__status=Prompt.Status.ERASED)
    return Answer.everything.filter(is_gone, pk__in=answer_ids).values_list("pk")
