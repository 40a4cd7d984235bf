import re
from datetime import timedelta
from random import Random

import pytest
from django.conf import settings
from django.utils import timezone

from arena.contests.lifecycle import close_arena, create_arena, open_arena
from arena.contests.models import Answer, Arena, Role
from arena.contests.prompts import add_prompt
from arena.files.attachments.reading import read_attachment
from arena.jobs.models import Job
from ratings.report.contents import report_file
from testbed.sample_files import picture
from tests.cast import board, change, person, run_jobs, words
from tests.page_forms import form_with
from tests.simulated import catch_up, categories, simulate
from votes import scheduling
from votes.retention import clock
from votes.retention.tasks import erase_due_texts

pytestmark = pytest.mark.usefixtures("same_prompt_ids")


def save(admin, days):
    return form_with(admin.open("privacy"), "Save retention").press("Save retention", days=days)


def close(arena, **ago):
    close_arena(arena)
    change(arena, closed_at=timezone.now() - timedelta(**ago))


def erasures():
    return Job.objects.filter(kind=Job.Kind.ERASURE).count()


def last_in_log(arena):
    return arena.audit.order_by("pk").last().action


def test_the_workers_look_for_texts_that_are_due():
    assert erase_due_texts.name in settings.CELERY_BEAT_SCHEDULE
    assert erase_due_texts.name.rpartition(".")[0] in settings.CELERY_IMPORTS


def test_without_it_the_overview_says_nothing_and_nothing_goes(arena, admin):
    close(arena, days=5000)
    erase_due_texts()
    assert not erasures()
    assert "erased" not in words(admin.open("arena"))


def test_the_texts_go_once_when_their_time_is_up(arena, admin):
    save(admin, 30)
    assert last_in_log(arena) == "Set the texts to be erased 30 days after closing."
    assert "will be erased 30 days after it closes" in words(admin.open("arena"))

    close(arena, days=29, hours=23)
    erase_due_texts()
    assert not erasures()
    due = arena.closed_at + timedelta(days=30)
    assert f"will be erased on {due:%d %b %Y, %H:%M}" in words(admin.open("arena"))

    close(arena, days=30)
    assert "were due to be erased" in words(admin.open("arena"))
    erase_due_texts()
    erase_due_texts()
    assert "are being erased" in words(admin.open("arena"))
    assert "They were to be kept for 30 days after closing." in last_in_log(arena)
    assert "From the command line" not in words(admin.open("audit")).partition("Closed voting")[0]

    run_jobs()
    erase_due_texts()
    assert erasures() == 1
    assert not Answer.objects.exclude(turns=[]).exists()
    assert "Its texts were erased on" in words(admin.open("arena"))
    assert "erased already" in words(admin.send("retention", days=90))


def test_opening_it_again_stops_the_clock_and_closing_starts_it_afresh(arena, admin):
    save(admin, 30)
    close(arena, days=31)
    as_read_by_a_worker = Arena.objects.get()
    open_arena(arena)
    clock._erase_if_due(as_read_by_a_worker)
    close_arena(arena)
    erase_due_texts()
    assert not erasures()


def test_it_runs_for_an_archived_arena(arena, admin):
    save(admin, 1)
    close(arena, days=2)
    admin.send("archive")
    erase_due_texts()
    assert erasures() == 1


def test_a_number_that_is_already_past_asks_first(arena, admin):
    close(arena, days=1200)
    question = save(admin, 1000)
    assert "more than 1,000 days ago" in words(question)
    erase_due_texts()
    assert not erasures()
    assert Arena.objects.get().erase_after_days is None

    form_with(question, "Save and erase now").press("Save and erase now")
    assert erasures() == 1


def test_the_answer_erases_nothing_if_the_arena_was_opened_meanwhile(arena, admin):
    close(arena, days=40)
    question = save(admin, 30)
    open_arena(arena)
    form_with(question, "Save and erase now").press("Save and erase now")
    assert not erasures()


def test_it_can_be_switched_off(arena, admin):
    save(admin, 30)
    save(admin, "")
    assert Arena.objects.get().erase_after_days is None
    assert last_in_log(arena) == "Set the texts to be kept until someone erases them."


@pytest.mark.parametrize("days", ["0", "-1", "1.5", "soon", "3651"])
def test_a_bad_number_changes_nothing(arena, admin, days):
    change(arena, erase_after_days=30)
    assert "whole number of days from 1 to 3,650" in words(save(admin, days))
    assert Arena.objects.get().erase_after_days == 30


def test_a_rerun_inherits_it_with_a_clock_of_its_own(arena, owner):
    owner.arena = arena
    save(owner, 30)
    close(arena, days=31)
    owner.send("run_again", name="Again")
    erase_due_texts()
    run_jobs()
    rerun = Arena.objects.get(name="Again")
    assert (rerun.erase_after_days, rerun.texts_erased_at) == (30, None)
    assert rerun.prompts.in_use().count() == 3


def figures(arena):
    """The board with and without style control, and all that has a number in the report."""
    catch_up(arena)
    arena.refresh_from_db()
    report = re.sub(r"(?s)<(style|time)\b.*?</\1>|<[^>]*>", " ", report_file(arena))
    sentences = [" ".join(each.split()) for each in re.split(r"\n|\. ", report)]
    boards = [board(arena, style)["models"] for style in (True, False)]
    return boards + [each for each in sentences if re.search(r"\d", each)]


def test_the_board_and_the_reports_figures_stay_also_after_a_later_refit(db, monkeypatch):
    def labels(number):
        family = {"family": f"Kind {number // 2}"} if number < 10 else {}
        return categories(number) | family | {"tags": "urgent", "expected": "Text 1"}

    monkeypatch.setattr(scheduling, "chance", Random(0))
    arena = create_arena("Support")
    simulate(arena, prompts=24, votes=600, labels=labels, costs=[0.02, 0.01, 0.01, 0.006, 0.001])
    open_arena(arena)
    voter = person("voter", arena, Role.VOTER)
    for choice in ("a", "b", "tie"):
        voter.vote(choice, comment="Clearer.", reasons="Tone")
    # A prompt that has no votes is counted too, in its category and among those with pictures.
    add_prompt(arena, ["What is this?"], files=[read_attachment("a.png", picture())])
    arena.contestants.filter(name="Alder").update(takes_pictures=False)
    arena.revise()
    change(arena, erase_after_days=30)
    close(arena, days=31)
    before = figures(arena)
    assert len(before) > 50

    erase_due_texts()
    assert run_jobs()[-1].state == Job.State.DONE
    assert figures(arena) == before

    arena.snapshots.all().delete()
    arena.findings.all().delete()
    arena.revise()
    assert figures(arena) == before
