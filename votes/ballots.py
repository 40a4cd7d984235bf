"""What a voter says about a battle, and storing it in three statements."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from arena import sql
from arena.accounts.models import User
from arena.contests.models import Answer, Arena, Prompt
from arena.groups.limit_reach import not_dealt_to
from arena.locks import SHARES_ARENA_LOCK
from votes.models import Battle, RubricScore, Vote
from votes.reasons.packing import packed
from votes.tallies import tally_vote_on

Scores = Mapping[tuple[int, str], int]
"""By criterion id and side."""


@dataclass(frozen=True)
class Ballot:
    outcome: Vote.Outcome
    comment: str = ""
    scores: Scores = field(default_factory=dict)
    reasons: tuple[str, ...] = ()


_DECIDE = f"""
    UPDATE votes_battle SET state = '{Battle.State.VOTED}', decided_at = %(now)s
    WHERE {SHARES_ARENA_LOCK}
      AND id = %(battle)s AND arena_id = %(arena)s AND voter_id = %(voter)s
      AND state = '{Battle.State.WAITING}'
"""

_IS_LIVE = f"a.origin = '{Answer.Origin.LIVE}'"
# As in `exclusions.apply`, an anonymous arena counts any vote that came with words.
_IS_EXCLUDED = f"""
    EXISTS (SELECT 1 FROM votes_exclusion WHERE arena_id = arena.id AND voter_id = battle.voter_id)
    AND NOT (arena.is_anonymous AND ({_IS_LIVE} OR %(has_comment)s))
"""
# It follows the lock, so it sees every closing, exclusion and erasure that came first.
_STORE = f"""
    INSERT INTO votes_vote (
        arena_id, battle_id, voter_id, prompt_id, answer_a_id, answer_b_id,
        contestant_a_id, contestant_b_id, outcome, comment, reasons, cast_at,
        count, voter_label, a_was_first, revision, source, status
    )
    SELECT arena.id, battle.id, battle.voter_id, prompt.id, a.id, b.id,
        a.contestant_id, b.contestant_id, %(outcome)s, %(comment)s, %(reasons)s, %(now)s,
        1, '', TRUE, {Vote.JUST_ARRIVED},
        CASE WHEN {_IS_LIVE} THEN '{Vote.Source.LIVE}' ELSE '{Vote.Source.STAFF}' END,
        CASE WHEN {_IS_EXCLUDED} THEN '{Vote.Status.EXCLUDED}' ELSE '{Vote.Status.COUNTED}' END
    FROM votes_battle battle
    JOIN contests_arena arena ON arena.id = battle.arena_id
    JOIN contests_prompt prompt ON prompt.id = battle.prompt_id
    JOIN contests_answer a ON a.id = battle.answer_a_id
    JOIN contests_answer b ON b.id = battle.answer_b_id
    WHERE battle.id = %(battle)s
      AND arena.state = '{Arena.State.OPEN}'
      AND (arena.closes_at IS NULL OR arena.closes_at > %(now)s)
      AND prompt.status <> '{Prompt.Status.ERASED}'
      AND a.contestant_id <> b.contestant_id
      AND NOT EXISTS (
        SELECT 1 FROM contests_exposure WHERE user_id = battle.voter_id AND prompt_id = prompt.id)
      AND NOT EXISTS (
        SELECT 1 FROM contests_answerreview WHERE answer_id = a.id AND is_withheld)
      AND NOT EXISTS (
        SELECT 1 FROM contests_answerreview WHERE answer_id = b.id AND is_withheld)
"""


@transaction.atomic
def store_if_waiting(arena: Arena, voter: User, battle_id: uuid.UUID, ballot: Ballot) -> bool:
    """Stores the first choice on a battle of this voter's, side by side with other people's.

    If anything is in the way it changes nothing and returns False. `casting.cast` finds out what.
    """
    if not sql.write(_DECIDE, battle=battle_id, arena=arena.pk, voter=voter.pk, now=timezone.now()):
        return False
    if is_limited(arena, voter, battle_id) or not _store(battle_id, ballot):
        transaction.set_rollback(True)
        return False
    tally_vote_on(battle_id)
    if ballot.scores:
        save_scores(Vote.objects.filter(battle=battle_id).latest("pk"), ballot.scores)
    return True


def _store(battle_id: uuid.UUID, ballot: Ballot) -> int:
    return sql.write(
        _STORE,
        battle=battle_id,
        outcome=str(ballot.outcome),
        comment=ballot.comment,
        has_comment=bool(ballot.comment),
        reasons=packed(ballot.reasons),
        now=timezone.now(),
    )


def is_limited(arena: Arena, voter: User, battle_id: uuid.UUID) -> bool:
    """Since it was dealt, its category may have been limited, or the voter have left the group."""
    if not (hidden := not_dealt_to(voter, arena)):
        return False
    return Battle.objects.filter(pk=battle_id, prompt__in=hidden.prompts()).exists()


def save_scores(vote: Vote, scores: Scores) -> None:
    RubricScore.objects.bulk_create(
        RubricScore(vote=vote, criterion_id=criterion_id, side=side, value=value)
        for (criterion_id, side), value in scores.items()
    )
