"""A vote leaves its arena's row alone, and still no result passes for current without it."""

import pytest

from arena.contests.contestants import set_paused
from arena.contests.models import Role
from tests.cast import board, person
from tests.identical.arenas import arena_of, ties
from tests.importing.steps import check_tallies
from votes import arrivals, exclusions
from votes.models import Vote

pytestmark = pytest.mark.django_db


def revisions(arena):
    arena.refresh_from_db()
    return arena.revision, arena.edited_revision


def test_each_vote_and_undo_is_one_revision_once_it_is_taken_in(arena, voter, monkeypatch):
    monkeypatch.setattr(arrivals, "VOTES_AT_ONCE", 2)
    before, edited = revisions(arena)
    last = [voter.vote() for _ in range(5)][-1]
    assert revisions(arena) == (before, edited)
    assert not arrivals.is_up_to_date(arena, before)
    arrivals.take_in(arena.pk)
    arrivals.take_in(arena.pk)
    assert revisions(arena) == (before + 5, edited)
    assert arrivals.is_up_to_date(arena, before + 5)
    assert not arrivals.is_up_to_date(arena, before + 4)

    voter.send("undo", last.pk)
    assert not arrivals.is_up_to_date(arena, before + 5)
    assert board(arena)["votes"] == 4
    assert revisions(arena) == (before + 6, edited)


def test_ties_are_the_same_whether_votes_are_taken_in_one_by_one_or_together():
    arena = arena_of(Alder="aaasssss", Birch="bbbsssss")
    voters = [person(name, arena, Role.VOTER) for name in ("amy", "bo")]
    battles = []
    for voter in voters * 3:
        battles.append(voter.vote())
        arrivals.take_in(arena.pk)
    one_by_one = [ties(arena).filter(battle=each).count() for each in battles]
    Vote.objects.filter(source=Vote.Source.IDENTICAL).delete()
    Vote.objects.update(revision=Vote.JUST_ARRIVED)
    assert [ties(arena).filter(battle=each).count() for each in battles] == one_by_one
    assert sum(one_by_one) == 10


@pytest.mark.parametrize(
    ("meanwhile", "counted", "stored"),
    [
        (lambda voter, battle: voter.send("undo", battle.pk), 0, 0),
        (lambda voter, battle: exclusions.exclude(voter.arena, voter.user, "A vendor."), 0, 2),
        (lambda voter, battle: set_paused(battle.low, True), 2, 2),
    ],
    ids=["undone", "excluded", "paused"],
)
def test_what_happens_before_a_vote_is_taken_in_holds_for_its_ties(meanwhile, counted, stored):
    arena = arena_of(Alder="aassss", Birch="bbssss")
    voter = person("amy", arena, Role.VOTER)
    meanwhile(voter, voter.vote())
    assert ties(arena).count() == counted
    assert arena.votes.filter(source=Vote.Source.IDENTICAL).count() == stored
    check_tallies(arena)
