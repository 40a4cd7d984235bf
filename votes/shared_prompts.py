"""The prompts on which one pair could be dealt to one voter.

So that many prompts cost no more than few, dealing first reads a stretch of them: those that follow
a random place in a shuffled order, which an index holds.
"""

from typing import NamedTuple

from django.db.models import QuerySet

from arena import sql
from arena.accounts.models import User
from arena.contests.models import Answer, Exposure, Prompt
from arena.contests.models.answers import SHUFFLE_SIZE, SHUFFLE_STEP
from arena.contests.models.importable import is_finished_sql
from votes import scheduling
from votes.lots import Pair
from votes.models import GiveawayReport, Suggestion

SHORT_STRETCH, *LONGER_STRETCHES = 12, 64, 512


class SharedPrompt(NamedTuple):
    id: int
    low_answer: int
    high_answer: int
    category: str
    long_source: str
    votes: int
    is_seen: bool
    """This voter has had this pair on it."""
    may_read_the_same: bool
    """The two texts differ as stored, but what a voter would see of them is equally long."""


def dealable_to(voter: User) -> QuerySet[Answer]:
    exposed = Exposure.objects.filter(user=voter).values("prompt")
    recognised = GiveawayReport.objects.filter(voter=voter).values("answer")
    known = Suggestion.objects.filter(readers=voter, answer__isnull=False).values("answer")
    blind = Answer.objects.dealable().exclude(prompt__in=exposed)
    return blind.exclude(pk__in=recognised).exclude(pk__in=known)


def _is_dealable(side: str) -> str:
    """With `_PAIR_IS_DEALABLE`, this is `dealable_to` in SQL. A test keeps the two alike."""
    return f"""
        {side}.is_standing AND NOT {side}.is_blank
        AND {is_finished_sql(side)}
        AND NOT EXISTS (
            SELECT 1 FROM contests_answerreview WHERE answer_id = {side}.id AND is_withheld)
        AND NOT EXISTS (
            SELECT 1 FROM votes_giveawayreport WHERE answer_id = {side}.id AND voter_id = %(voter)s)
        AND NOT EXISTS (
            SELECT 1 FROM votes_suggestion suggestion
            JOIN votes_suggestion_readers reader ON reader.suggestion_id = suggestion.id
            WHERE answer_id = {side}.id AND user_id = %(voter)s)
    """


_PAIR_IS_DEALABLE = f"""
    {_is_dealable("low")} AND {_is_dealable("high")}
    AND low.fingerprint <> high.fingerprint
    AND prompt.status = '{Prompt.Status.ACTIVE}'
    AND NOT (prompt.has_pictures AND EXISTS (
        SELECT 1 FROM contests_contestant WHERE id IN (%(low)s, %(high)s) AND NOT takes_pictures))
    AND exposure.prompt_id IS NULL
"""
_ANSWERS_OF_LOW = """
    SELECT id, prompt_id, is_standing, is_blank, added_by_id, length, fingerprint
    FROM contests_answer WHERE contestant_id = %(low)s
"""


def _place(prompt_id: str = "prompt_id") -> str:
    """No two prompts share one. Only the right index has it, so no database picks another."""
    return f"({prompt_id} * {SHUFFLE_STEP}) %% {SHUFFLE_SIZE}"


def _statement(answers_of_low: str) -> str:
    """A row for each of these. With a WHERE, PostgreSQL could not be relied on to stop early."""
    return sql.planned_once(f"""
        SELECT {_PAIR_IS_DEALABLE},
            prompt.id, low.id, high.id, prompt.category, prompt.long_source,
            coalesce(tally.votes, 0), seen.prompt_id IS NOT NULL, low.length = high.length
        FROM ({answers_of_low}) AS low
        LEFT JOIN contests_prompt prompt ON prompt.id = low.prompt_id
        LEFT JOIN contests_answer high
            ON high.contestant_id = %(high)s AND high.is_standing
            AND {_place("high.prompt_id")} = {_place("low.prompt_id")}
        LEFT JOIN votes_tally tally
            ON tally.low_id = %(low)s AND tally.high_id = %(high)s
            AND tally.prompt_id = low.prompt_id
        LEFT JOIN votes_battle seen
            ON seen.low_id = %(low)s AND seen.high_id = %(high)s
            AND seen.prompt_id = low.prompt_id AND seen.voter_id = %(voter)s
        LEFT JOIN contests_exposure exposure
            ON exposure.user_id = %(voter)s AND exposure.prompt_id = low.prompt_id
    """)


def _stretch(size: int) -> str:
    """At the end of the order it goes on from the start."""
    halves = (
        f"""SELECT * FROM (
            {_ANSWERS_OF_LOW} AND {_place()} {side} %(place)s ORDER BY {_place()} LIMIT {size}
        ) AS half"""
        for side in (">=", "<")
    )
    return f"{' UNION ALL '.join(halves)} LIMIT {size}"


_ALL = _statement(_ANSWERS_OF_LOW)
_STRETCHES = {size: _statement(_stretch(size)) for size in (SHORT_STRETCH, *LONGER_STRETCHES)}


def all_shared(pair: Pair, voter: User) -> list[SharedPrompt]:
    rows = sql.rows(_ALL, low=pair[0], high=pair[1], voter=voter.pk)
    return sorted(SharedPrompt(*row) for is_dealable, *row in rows if is_dealable)


def some_shared(pair: Pair, voter: User, size: int) -> tuple[list[SharedPrompt], bool]:
    """Those in a stretch of this size, and whether they are all that there are."""
    place = scheduling.chance.randrange(SHUFFLE_SIZE)
    rows = sql.rows(_STRETCHES[size], low=pair[0], high=pair[1], voter=voter.pk, place=place)
    shared = sorted(SharedPrompt(*row) for is_dealable, *row in rows if is_dealable)
    return shared, len(rows) < size
