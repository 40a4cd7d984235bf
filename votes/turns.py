"""All that dealing and the Vote page must know before a voter's next battle, in one statement."""

import json
import uuid
from dataclasses import dataclass

from arena import sql
from arena.accounts.models import User
from arena.contests.models import Arena
from arena.contests.models.importable import is_finished_sql
from votes.lots import Lot
from votes.models import Battle

# Beyond this and the votes that were asked for, the page says "over", and counting stops.
VOTES_COUNTED = 1000

_MINE = "FROM votes_battle battle WHERE voter_id = %(voter)s AND arena_id = %(arena)s"
# The order keeps PostgreSQL to the index. With "=" it would drop that, and may search the table.
_VOTED = f"""
    SELECT 1 {_MINE} AND state BETWEEN '{Battle.State.VOTED}' AND '{Battle.State.VOTED}'
    ORDER BY state
"""
_ACTIVE = f"""
    SELECT {sql.joined("id")} FROM contests_contestant
    WHERE arena_id = %(arena)s AND NOT paused AND merged_into_id IS NULL
      AND {is_finished_sql("contests_contestant")}
"""
_TURN = sql.planned_once(f"""
    SELECT
        (SELECT count(*) FROM ({_VOTED} LIMIT %(most)s) AS voted),
        (SELECT id {_MINE} AND decided_at IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM contests_exposure
            WHERE user_id = %(voter)s AND prompt_id = battle.prompt_id)
         ORDER BY decided_at DESC LIMIT 1),
        (SELECT long_source FROM contests_prompt WHERE id = (
            SELECT prompt_id {_MINE} AND decided_at IS NOT NULL ORDER BY decided_at DESC LIMIT 1)),
        (SELECT count(*) {_MINE} AND state = '{Battle.State.WAITING}'),
        (SELECT max(number) FROM votes_battle WHERE voter_id = %(voter)s AND number IS NOT NULL),
        ({_ACTIVE} AND NOT is_staff),
        ({_ACTIVE} AND is_staff),
        schedule.lot, schedule.contestant_ids, schedule.top_share
    FROM (SELECT 1) AS one_row
    LEFT JOIN votes_schedule schedule ON schedule.arena_id = %(arena)s
""")


@dataclass(frozen=True)
class Turn:
    votes_cast: int
    has_cast_more: bool
    last_decided: uuid.UUID | None
    """The battle that Undo would bring back."""
    follows_long_source: bool
    has_battle_waiting: bool
    next_number: int
    model_ids: frozenset[int]
    """Those that are not paused."""
    staff_ids: frozenset[int]
    lot: Lot


def turn_of(voter: User, arena: Arena) -> Turn:
    most = max(VOTES_COUNTED, arena.votes_wanted)
    [row] = sql.rows(_TURN, arena=arena.pk, voter=voter.pk, most=most + 1)
    votes, decided, long_source, waiting, number, models, staff, tickets, scheduled, top_share = row
    return Turn(
        votes_cast=min(votes, most),
        has_cast_more=votes > most,
        last_decided=decided and uuid.UUID(str(decided)),
        follows_long_source=bool(long_source),
        has_battle_waiting=bool(waiting),
        next_number=(number or 0) + 1,
        model_ids=_ids(models),
        staff_ids=_ids(staff),
        lot=Lot.stored(tickets, json.loads(scheduled or "[]"), top_share),
    )


def _ids(joined: str | None) -> frozenset[int]:
    return frozenset(map(int, joined.split(",") if joined else ()))
