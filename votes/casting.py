"""Voting, skipping and undoing. Each is safe to repeat: a battle has at most one vote."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arena.contests.models import Answer, Arena, Exposure, Prompt
from arena.errors import UserError
from votes.ballots import Ballot, is_limited, save_scores, store_if_waiting
from votes.identical.ties import take_back_ties
from votes.models import Battle, Vote
from votes.reasons.packing import packed, unpacked
from votes.tallies import add_to_tallies

MAX_COMMENT_CHARS = 2000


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
    battle.arena.lock()
    state, closes_at = Arena.objects.values_list("state", "closes_at").get(pk=battle.arena_id)
    if state != Arena.State.OPEN or (closes_at and closes_at <= timezone.now()):
        raise UserError(_("Voting has closed, so that was not recorded."))
    if Exposure.objects.filter(user=battle.voter_id, prompt=battle.prompt_id).exists():
        raise UserError(_("You have seen who wrote those answers, so that was not recorded."))


@transaction.atomic
def cast(battle: Battle, ballot: Ballot, *, replaces: bool = False) -> None:
    """Store a vote or say why not. It holds up other voters, so try `store_if_waiting` first.

    `replaces` is for a voter who never learnt whether their earlier choice had arrived.
    """
    _check_still_blind(battle)
    if is_limited(battle.arena, battle.voter, battle.pk):
        raise UserError(_("That task is now limited to a group, so your vote was not recorded."))
    if not _while_waiting(battle).exists():
        check_not_erased(battle)
        earlier = standing_vote(battle)
        if earlier and earlier.outcome == ballot.outcome:
            _amend(earlier, ballot, replaces=replaces)
            return
        if not replaces:
            raise UserError(_what_stands(earlier))
        undo(battle)
    if not store_if_waiting(battle.arena, battle.voter, battle.pk, ballot):
        _check_still_blind(battle)  # Its closing time may have come just now.
        check_not_erased(battle)
        # Or its two models were merged, and Undo has brought it back.
        raise UserError(_("An admin has withdrawn that pair, so your vote was not recorded."))


def _while_waiting(battle: Battle) -> QuerySet[Battle]:
    return Battle.objects.filter(pk=battle.pk, state=Battle.State.WAITING)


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
            vote.status = Vote.Status.COUNTED
            _tally(vote, +1)
        vote.save(update_fields=["comment", "reasons", "status"])
        vote.scores.all().delete()
        save_scores(vote, ballot.scores)
        vote.arena.revise()


def _tally(vote: Vote, change: int) -> None:
    assert vote.prompt_id is not None
    low, high = sorted((vote.contestant_a_id, vote.contestant_b_id))
    add_to_tallies([(low, high, vote.prompt_id, change)])


def _what_stands(vote: Vote | None) -> str:
    if vote is None:
        return _("You had already skipped that pair, so this vote was not recorded.")
    return _("You had already answered that pair, and your first choice stands: %(outcome)s.") % {
        "outcome": vote
    }


def skip(battle: Battle) -> None:
    """A vote that the battle has already stays."""
    _while_waiting(battle).update(state=Battle.State.SKIPPED, decided_at=timezone.now())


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
        still_current = Arena.objects.filter(pk=battle.arena_id, stale_since=None)
        still_current.update(stale_since=timezone.now())
        if vote.status == Vote.Status.COUNTED:
            _tally(vote, -1)
        take_back_ties(vote)


def standing_vote(battle: Battle) -> Vote | None:
    return battle.votes.not_automatic().filter(status__in=Vote.STANDING).first()


def undone_ballot(battle: Battle) -> Ballot | None:
    """What the voter last said of a battle that is waiting again."""
    vote = battle.votes.not_automatic().order_by("pk").last()
    return ballot_of(vote) if vote else None


def ballot_of(vote: Vote) -> Ballot:
    scores = {(each.criterion_id, each.side): each.value for each in vote.scores.all()}
    return Ballot(Vote.Outcome(vote.outcome), vote.comment, scores, unpacked(vote.reasons))


def is_withdrawn(battle: Battle) -> bool:
    is_gone = Q(review__is_withheld=True) | Q(prompt__status=Prompt.Status.ERASED)
    sides = [battle.answer_a_id, battle.answer_b_id]
    return Answer.everything.filter(is_gone, pk__in=sides).exists()
