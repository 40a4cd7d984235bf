from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from arena.contests.models import Arena, Role
from ratings.leaderboard import fragments
from ratings.tasks import refit_stale
from tests.cast import change, person, words

pytestmark = pytest.mark.django_db

BEHIND = "the worker is behind"
# The session, the person, the arena, and whether the board has changed.
STATEMENTS = 4


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(fragments, "time", clock)
    return clock


@pytest.fixture
def a_minute_passes(monkeypatch):
    def move_on():
        later = timezone.now() + timedelta(minutes=1)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move_on


@pytest.fixture
def delay(client, settings):
    settings.ARENA_METRICS_TOKEN = "t" * 32

    def read():
        text = client.get("/metrics", headers={"Authorization": f"Bearer {'t' * 32}"}).text
        return float(text.partition('arena_board_delay_seconds{arena="support"}')[2].split()[0])

    return read


def poll(someone, **query):
    return someone.open("leaderboard", htmx=True, **query)


def test_a_vote_that_no_worker_takes_in_leads_to_a_warning(viewer, voter, a_minute_passes, delay):
    refit_stale()
    voter.vote()
    assert Arena.objects.get().stale_since is None
    page = viewer.open("leaderboard")
    assert BEHIND not in words(page)
    a_minute_passes()
    assert BEHIND in words(poll(viewer, seen=page.context["freshness"].stamp))
    assert delay() >= 60
    refit_stale()
    assert BEHIND not in words(poll(viewer))
    assert delay() == 0


def test_an_undone_vote_waits_from_when_it_was_undone(viewer, voter, a_minute_passes, delay):
    battle = voter.vote()
    refit_stale()
    a_minute_passes()
    voter.send("undo", battle.pk)
    assert BEHIND not in words(poll(viewer))
    assert delay() == 0
    a_minute_passes()
    assert BEHIND in words(poll(viewer))
    assert delay() == 60
    refit_stale()
    assert BEHIND not in words(poll(viewer))


def test_a_board_is_rendered_once_for_all_viewers(arena, viewer, voter, django_assert_num_queries):
    voter.vote()
    refit_stale()
    first, colleague = poll(viewer), person("colleague", arena, Role.VIEWER)
    voter.vote()
    with django_assert_num_queries(STATEMENTS):
        assert poll(colleague, seen="earlier").text == first.text
    with django_assert_num_queries(STATEMENTS):
        assert poll(colleague, seen=first.context["freshness"].stamp).status_code == 204


def test_a_changed_setting_shows_without_a_refit(arena, viewer, voter):
    voter.vote()
    refit_stale()
    assert "dealt more often" not in words(poll(viewer))
    change(arena, goal=Arena.Goal.CATEGORIES)
    assert "dealt more often" in words(poll(viewer))


def test_a_fragment_is_kept_for_seconds_only(viewer, clock):
    refit_stale()
    assert poll(viewer).templates
    assert not poll(viewer).templates
    clock.now += fragments.SECONDS_KEPT
    assert poll(viewer).templates
