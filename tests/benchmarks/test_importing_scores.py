from datetime import timedelta

import pytest
from django.db.models import F

from arena.jobs.leases import leased
from arena.jobs.models import Job
from arena.scores import limits, score_sets
from ratings.benchmarks import fitting
from ratings.benchmarks.fitting import SCALES
from ratings.models import Refresh
from ratings.stats import NotConverged
from ratings.tasks import fit_stale_scores
from tests.benchmarks.tables import TREES, as_file, score_rows
from tests.cast import load, make_arena, run_jobs, words

pytestmark = pytest.mark.django_db

ROWS = score_rows(source="Model card")
SCORES = {"scores.csv": as_file(ROWS)}


def test_scores_come_in_through_the_files_page_and_add_no_contestants(arena, admin):
    job = admin.upload({"scores.csv": as_file([*ROWS[1:], ROWS[0]._replace(source="")])})
    assert "Added 40 benchmark scores of 8 models on 5 benchmarks" in job.report
    assert "Marked 1 score as having no source" in job.report
    assert arena.contestants.count() == 3


def test_the_same_scores_twice_add_nothing_but_another_arena_gets_its_own(arena):
    load(arena, SCORES)
    assert "imported before" in load(arena, {"again.csv": as_file(ROWS[::-1])}).report
    load(other := make_arena("Legal"), SCORES)
    assert arena.benchmark_scores.count() == other.benchmark_scores.count() == 40


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"score": 0.1}, "same source and protocol"),
        ({"chance": 0.5}, "already has the chance 0.25"),
    ],
)
def test_a_contradiction_is_refused_whole(arena, admin, changes, problem):
    first = ROWS[0]._replace(chance=0.25)
    load(arena, {"first.csv": as_file([first])})
    job = admin.upload({"second.csv": as_file([ROWS[1], first._replace(**changes)])})
    assert (job.kind, arena.benchmark_scores.count()) == (Job.Kind.PREVIEW, 1)
    assert "second.csv, row 3" in job.report
    assert problem in job.report


def test_another_source_or_protocol_is_no_contradiction_and_protocols_stay_apart(arena):
    load(arena, SCORES)
    tuned = score_rows(TREES[::-1], source="Model card", protocol="tuned")
    load(arena, {"more.csv": as_file([ROWS[0]._replace(score=0.1, source="Us"), *tuned])})
    fit_stale_scores()
    leaders = {it.protocol: it.scale["models"][0]["model"] for it in arena.benchmark_results.all()}
    assert leaders == {"": TREES[0], "tuned": TREES[-1]}


def test_a_second_spelling_is_pointed_out(arena):
    assert "count as different" not in load(arena, SCORES).report
    report = load(arena, {"more.csv": as_file([ROWS[1]._replace(benchmark="SUMS")])}).report
    assert 'different benchmarks: "Sums" beside "SUMS"' in report


def test_too_many_benchmarks_are_refused(arena, admin, monkeypatch):
    monkeypatch.setitem(limits.MOST, "benchmarks", 4)
    assert "5 benchmarks, and the limit is 4" in admin.upload(SCORES).report


def test_undoing_the_import_empties_the_page(arena, admin):
    job = load(arena, SCORES)
    fit_stale_scores()
    admin.send("undo_import", job.pk)
    assert "40 scores" in run_jobs()[-1].report
    fit_stale_scores()
    assert "No public scores yet" in words(admin.open("benchmarks"))


def test_votes_cause_no_fit_and_an_idle_tick_is_one_query(arena, voter, django_assert_num_queries):
    load(arena, SCORES)
    fit_stale_scores()
    voter.vote()
    with django_assert_num_queries(1):
        assert not SCALES.has_work()


def test_a_page_waits_for_the_worker_and_a_second_worker_for_the_first(arena, viewer):
    load(arena, SCORES)
    arena.refreshes.create(kind=Refresh.Kind.SCORES)
    with leased(Refresh.objects.all()):
        fit_stale_scores()
    assert "Putting the scores on one scale" in words(viewer.open("benchmarks"))
    fit_stale_scores()
    assert "Alder leads" in words(viewer.open("benchmarks"))


def test_a_change_during_a_fit_is_not_lost(arena, monkeypatch):
    load(arena, SCORES)
    stitch = fitting.stitch
    monkeypatch.setattr(
        fitting, "stitch", lambda *given: score_sets.revise(arena) or stitch(*given)
    )
    fit_stale_scores()
    assert fitting.SCALES.is_behind(arena)


@pytest.mark.parametrize(("error", "is_retried"), [(NotConverged, False), (MemoryError, True)])
def test_a_failure_is_shown_beside_the_last_result(arena, viewer, monkeypatch, error, is_retried):
    def fail(*given):
        raise error

    load(arena, SCORES)
    fit_stale_scores()
    score_sets.revise(arena)
    with monkeypatch.context() as patch:
        patch.setattr(fitting, "stitch", fail)
        fit_stale_scores()
    fit_stale_scores()
    assert "This is the last good result. Alder leads" in words(viewer.open("benchmarks"))
    Refresh.objects.update(retry_at=F("retry_at") - timedelta(minutes=2))
    fit_stale_scores()
    assert (Refresh.objects.get().error == "") == is_retried
