"""A worker keeps the prepared answers in step with their arena."""

from unittest.mock import Mock

import pytest

from arena.contests.lifecycle import close_arena, open_arena
from arena.contests.models import Answer
from arena.operations.disk import NoRoom
from ratings.refit import prepared_answers
from ratings.refit.prepared_answers import PREPARED_ANSWERS
from ratings.tasks import prepare_answers
from votes import arrivals
from votes.giveaways.deciding import hide_name


def test_it_follows_opening_and_closing_but_not_votes(arena, voter):
    prepare_answers()
    assert arena.prepared_answers.count() == 9
    voter.vote()
    arrivals.take_in(arena.pk)
    assert not PREPARED_ANSWERS.has_work()
    for step, copies in [(close_arena, 0), (open_arena, 9)]:
        step(arena)
        prepare_answers()
        assert arena.prepared_answers.count() == copies


def test_it_follows_a_name_that_an_admin_hides(arena):
    prepare_answers()
    hide_name(arena, Answer.objects.earliest("pk"), "Reply")
    prepare_answers()
    assert arena.prepared_answers.filter(html__contains="masked").count() == 9


@pytest.mark.parametrize(("outcome", "goes_on"), [(False, True), (NoRoom("Full"), False)])
def test_it_comes_back_soon_unless_the_disk_is_full(arena, monkeypatch, outcome, goes_on):
    monkeypatch.setattr(prepared_answers, "prepare_answers", Mock(side_effect=[outcome]))
    prepare_answers()
    assert PREPARED_ANSWERS.is_behind(arena) == goes_on
    refresh = arena.refreshes.get()
    assert refresh.retry_at
    assert not refresh.error
