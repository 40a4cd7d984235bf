"""All arenas share the workers' processor time."""

import itertools
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from arena.contests.closing import end_voting
from arena.contests.models import Arena
from ratings.analyses.running import ALL_ANALYSES
from ratings.models import Spending
from ratings.refit import budget
from ratings.refit.refitting import REFIT
from ratings.tasks import refit_stale
from tests.cast import words
from votes import arrivals


def use_up(allowance):
    allowance.spend(allowance.saves_up + 100)


def let_it_recover():
    Spending.objects.update(earned_back_at=timezone.now())


def get_votes(*arenas):
    for arena in Arena.objects.filter(pk__in=[each.pk for each in arenas]):
        Arena.objects.filter(pk=arena.pk).update(revision=arena.revision + 1)


@pytest.fixture
def turns():
    return []


@pytest.fixture
def refit(turns):
    return replace(REFIT, work=lambda arena: turns.append(arena.slug))


@pytest.fixture
def busy(db, refit, turns):
    """Three open arenas that had a result, and have had votes since."""
    arenas = [Arena.objects.create(slug=slug, name=slug, state=Arena.State.OPEN) for slug in "abc"]
    refit.run_where_due()
    turns.clear()
    get_votes(*arenas)
    return arenas


def test_spending_is_earned_back_at_the_allowances_share(db):
    allowance, before = budget.Allowance("test", share=0.1, saves_up=50), timezone.now()
    allowance.spend(20)
    assert allowance.has_time_left()
    allowance.spend(40)
    assert not allowance.has_time_left()
    began = Spending.objects.get().earned_back_at - timedelta(seconds=600)
    assert before <= began <= timezone.now()


def test_a_long_quiet_spell_saves_up_no_more_than_a_short_one(db):
    Spending.objects.create(name="boards", earned_back_at=timezone.now() - timedelta(days=9))
    use_up(budget.BOARDS)
    assert not budget.BOARDS.has_time_left()


def test_busy_arenas_take_turns_as_time_is_earned(busy, refit, turns, monkeypatch):
    monkeypatch.setattr(budget, "thread_time", itertools.count(step=100).__next__)
    for _ in range(5):
        assert refit.has_work()
        refit.run_where_due()
        get_votes(*busy)
        assert not refit.has_work()
        let_it_recover()
    assert turns == list("abcab")


def test_boards_and_analyses_do_not_wait_for_each_other(busy, refit):
    analyses = replace(ALL_ANALYSES, work=lambda arena: None, rest=0)
    use_up(budget.AWAITED)
    use_up(budget.OTHER_RESULTS)
    assert (refit.has_work(), analyses.has_work()) == (True, False)
    let_it_recover()
    use_up(budget.AWAITED)
    use_up(budget.BOARDS)
    assert (refit.has_work(), analyses.has_work()) == (False, True)


def test_a_first_result_an_edit_and_a_closing_need_not_wait(busy, refit, turns):
    use_up(budget.BOARDS)
    busy[1].revise()
    end_voting(busy[2], timezone.now())
    Arena.objects.create(slug="new", name="New", state=Arena.State.OPEN)
    refit.run_where_due()
    assert turns == ["new", "b", "c"]


def test_endless_edits_are_held_to_the_budget_too(busy, refit):
    use_up(budget.BOARDS)
    use_up(budget.AWAITED)
    busy[0].revise()
    assert not refit.has_work()


def test_a_command_neither_waits_nor_pays(busy, refit, turns):
    use_up(budget.BOARDS)
    spent = list(Spending.objects.values())
    refit.catch_up(busy[0])
    assert (turns, list(Spending.objects.values())) == (["a"], spent)


def test_a_board_that_waits_its_turn_costs_nothing_and_blames_no_worker(arena, voter, viewer):
    refit_stale()
    use_up(budget.BOARDS)
    voter.vote()
    assert REFIT.is_behind(arena)  # though its revision has not moved yet
    arena.votes.update(cast_at=timezone.now() - timedelta(minutes=1))
    assert not REFIT.has_work()
    refit_stale()
    assert arrivals.just_arrived().count() == 1
    assert "the worker is behind" not in words(viewer.open("leaderboard"))
    Arena.objects.update(stale_since=timezone.now() - timedelta(minutes=1))
    assert "the worker is behind" not in words(viewer.open("leaderboard"))
    let_it_recover()  # and still no worker comes
    assert "the worker is behind" in words(viewer.open("leaderboard"))
