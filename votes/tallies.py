"""Tallies are the votes that count, on prompts that have a text."""

import time
import uuid
from collections.abc import Iterable, Iterator

from django.db import connection, transaction
from django.db.models import Count, QuerySet, Sum

from arena import sql
from arena.contests.models import Arena, Prompt
from votes.importing.pieces import PAUSE_SECONDS, pieces
from votes.models import Tally, Vote

PROMPTS_AT_ONCE = 3000
VOTES_AT_ONCE = 10_000

# SQLite and PostgreSQL agree on this. Django's upsert can replace a value but not add to it.
_ADD = """
    INSERT INTO votes_tally AS tally (low_id, high_id, prompt_id, votes) {rows}
    ON CONFLICT (low_id, high_id, prompt_id) DO UPDATE SET votes = tally.votes + excluded.votes
"""
_ADD_VALUES = _ADD.format(rows="VALUES (%s, %s, %s, %s)")
# After a merge the battle may still name a model that is gone, so the pair is the vote's.
_ADD_VOTE = _ADD.format(
    rows=f"""
    SELECT
        CASE WHEN contestant_a_id < contestant_b_id THEN contestant_a_id ELSE contestant_b_id END,
        CASE WHEN contestant_a_id < contestant_b_id THEN contestant_b_id ELSE contestant_a_id END,
        prompt_id, 1
    FROM votes_vote
    WHERE battle_id = %(battle)s AND status = '{Vote.Status.COUNTED}'
      AND source <> '{Vote.Source.IDENTICAL}'
    """
)


def tally_vote_on(battle_id: uuid.UUID) -> None:
    """Add the battle's vote, if it counts."""
    sql.write(_ADD_VOTE, battle=battle_id)


def add_to_tallies(changes: Iterable[tuple[int, int, int, int]]) -> None:
    """Each change is (low contestant id, high contestant id, prompt id, votes to add)."""
    with connection.cursor() as cursor:
        cursor.executemany(_ADD_VALUES, list(changes))


def retally(votes: QuerySet[Vote], sign: int) -> None:
    """Add or take away many votes, in the transaction that changes them."""
    for piece in pieces(_sums(votes, sign), 3000):
        with transaction.atomic():
            add_to_tallies(piece)


def recount(arena: Arena, prompts: QuerySet[Prompt]) -> None:
    """Work out the tallies of these prompts afresh, which is safe to repeat.

    It takes short transactions. Tallies only steer dealing, so they may lag behind meanwhile.
    """
    sizes = prompts.exclude(fingerprint="").values_list("pk").annotate(n=Count("votes"))
    for number, ids in enumerate(_in_groups(list(sizes.order_by("pk")))):
        if number:
            time.sleep(PAUSE_SECONDS)
        with transaction.atomic():
            arena.lock()
            Tally.objects.filter(prompt__in=ids).delete()
            add_to_tallies(_sums(Vote.objects.counted().filter(prompt__in=ids), +1))


def _in_groups(sizes: Iterable[tuple[int, int]]) -> Iterator[list[int]]:
    ids: list[int] = []
    votes = 0
    for pk, size in sizes:
        if ids and (len(ids) == PROMPTS_AT_ONCE or votes + size > VOTES_AT_ONCE):
            yield ids
            ids, votes = [], 0
        ids.append(pk)
        votes += size
    if ids:
        yield ids


def _sums(votes: QuerySet[Vote], sign: int) -> list[tuple[int, int, int, int]]:
    dealable = votes.filter(prompt__fingerprint__gt="")
    sums = dealable.values_list("contestant_a", "contestant_b", "prompt").annotate(n=Sum("count"))
    return sorted((min(a, b), max(a, b), prompt, sign * n) for a, b, prompt, n in sums.iterator())
