"""On PostgreSQL votes do not wait for each other, and closing and excluding stay exact."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from arena import sql
from arena.contests.lifecycle import close_arena
from arena.contests.models import Arena, Role
from testbed.servers import PATIENCE_SECONDS, eventually
from tests.cast import make_arena, person
from tests.importing.steps import check_tallies
from votes import arrivals, exclusions
from votes.ballots import Ballot, store_if_waiting
from votes.models import Vote

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(not sql.IS_POSTGRESQL, reason="SQLite has one writer at a time."),
]


@pytest.fixture
def arena():
    return make_arena(models=["Alder", "Birch"], prompts=2)


def vote_on(battle):
    return lambda: store_if_waiting(battle.arena, battle.voter, battle.pk, Ballot(Vote.Outcome.A))


def elsewhere(pool, action):
    def on_its_own_connection():
        try:
            return action()
        finally:
            connection.close()

    return pool.submit(on_its_own_connection)


@contextmanager
def uncommitted(action):
    """It is done in another transaction, which commits when the block ends. Gives a pool."""
    done, may_commit = threading.Event(), threading.Event()

    @transaction.atomic
    def act_and_wait():
        action()
        done.set()
        may_commit.wait(PATIENCE_SECONDS)

    with ThreadPoolExecutor() as pool:
        held = elsewhere(pool, act_and_wait)
        assert done.wait(PATIENCE_SECONDS)
        try:
            yield pool
        finally:
            may_commit.set()
        held.result()


def is_held_up():
    waiting = """SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock'"""
    return sql.rows(waiting)


def test_a_vote_waits_neither_for_another_nor_for_the_worker(arena, voter):
    other = person("other", arena, Role.VOTER)
    mine, theirs = voter.battle(), other.battle()
    while theirs.prompt == mine.prompt:  # One pair on one prompt has one tally.
        other.vote("skip")
        theirs = other.battle()
    with uncommitted(vote_on(mine)) as pool:
        assert elsewhere(pool, vote_on(theirs)).result(PATIENCE_SECONDS / 2)
        assert Vote.objects.count() == 1
    before, next_one = Arena.objects.get().revision, voter.battle()
    with uncommitted(lambda: arrivals.take_in(arena.pk)) as pool:
        assert elsewhere(pool, vote_on(next_one)).result(PATIENCE_SECONDS / 2)
    arrivals.take_in(arena.pk)
    assert Arena.objects.get().revision == before + 3


def test_closing_waits_for_a_vote_that_is_being_stored(arena, voter):
    with uncommitted(vote_on(voter.battle())) as pool:
        closing = elsewhere(pool, lambda: close_arena(arena))
        eventually(is_held_up, "the closing to wait")
    closing.result()
    assert Vote.objects.counted().count() == 1


def test_a_vote_that_comes_while_the_arena_is_being_closed_is_refused(arena, voter):
    battle = voter.battle()
    with uncommitted(lambda: close_arena(arena)) as pool:
        stored = elsewhere(pool, vote_on(battle))
        eventually(is_held_up, "the vote to wait")
    battle.refresh_from_db()
    assert (stored.result(), battle.state, Vote.objects.count()) == (False, "waiting", 0)


@pytest.mark.parametrize("order", [1, -1], ids=["vote first", "exclusion first"])
def test_a_vote_that_meets_its_voters_exclusion_does_not_count(arena, voter, order):
    def exclude():
        exclusions.exclude(arena, voter.user, "Works for the vendor.")

    first, second = [vote_on(voter.battle()), exclude][::order]
    with uncommitted(first) as pool:
        later = elsewhere(pool, second)
        eventually(is_held_up, "the second to wait")
    later.result()
    assert Vote.objects.get().status == Vote.Status.EXCLUDED
    check_tallies(arena)
