"""A prepared answer saves time, and changes nothing that a voter gets."""

import re
import shutil
from itertools import count
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from django.conf import settings
from django.db import connection

from arena.contests.contestants import rename
from arena.contests.lifecycle import close_arena, open_arena
from arena.contests.models import Prompt, Role
from arena.contests.prompts import add_prompt
from arena.jobs.running import run_job
from arena.operations.disk import RESERVE_BYTES, NoRoom
from arena.text import rendering
from arena.text.prompt_context import Context
from tests.cast import add_answer, as_csv, change, load, make_arena, person, run_jobs
from tests.importing.steps import undo
from votes.blindness import blind
from votes.erasure.starting import erase_arena, erase_prompts
from votes.merging.combining import merge
from votes.models import PreparedAnswer
from votes.shown import copies, preparing
from votes.shown.preparing import prepare_answers

pytestmark = pytest.mark.django_db

NAMED = "I am **Alder**, an Alder model. See `Birch` & [this](https://example.com/Alder)."
TRICKY = [
    NAMED,
    f"{NAMED} It said [hidden], [verborgen], [oculto], [masqué] and [非表示].",
    rf"{NAMED} Not \[hidden\], nor &#91;oculto].",
    "```html\n<style>p::after { content: 'I am Alder' }</style><p>I am Alder</p>\n```",
    r"I am Alder. $$\text{I am Alder}$$ $$\text{&#xFDD3;} \unicode{xFDD4} &#xFDD5;$$ &#xFDD3;",
    "I am Alder \ufdd0 \ufdd3 \ufdd4 \ufdd5.",
]


def two_answers(*turns, question="Who are you?", context=None):
    """An arena with one battle, and its voter."""
    arena = make_arena(models=("Alder", "Birch"), prompts=0)
    asked = [f"{question} ({number})" for number in range(len(turns))]
    prompt = add_prompt(arena, asked, context or Context())
    alder, birch = arena.contestants.order_by("name")
    add_answer(alder, prompt, *turns)
    add_answer(birch, prompt, *["Nobody."] * len(turns))
    open_arena(arena)
    return arena, person("voter", arena, Role.VOTER)


def booth(voter, language="en"):
    page = voter.get(voter.url("vote"), headers={"HX-Request": "true", "Accept-Language": language})
    return re.sub(r'csrfmiddlewaretoken" value="\w+', "", page.text)


@pytest.fixture
def renders(monkeypatch):
    spy = Mock(wraps=rendering.render_answer)
    monkeypatch.setattr(rendering, "render_answer", spy)
    return spy


@pytest.mark.parametrize("turns", [*([each] for each in TRICKY), [NAMED, "Plain.", TRICKY[3]]])
def test_the_page_is_the_same_in_every_language(turns):
    arena, voter = two_answers(*turns)
    before = [booth(voter, code) for code, _ in settings.LANGUAGES]
    prepare_answers(arena)
    assert arena.prepared_answers.count() == 2
    assert [booth(voter, code) for code, _ in settings.LANGUAGES] == before
    assert "[非表示]" in before[-1]


def test_a_name_that_the_task_brought_up_is_treated_alike():
    context = Context(reference="A note by Birch.")
    arena, voter = two_answers("Birch wrote it.", question="Sum it up.", context=context)
    before = booth(voter)
    prepare_answers(arena)
    assert booth(voter) == before
    assert "Birch wrote it." in before


def test_a_prepared_answer_is_not_rendered_again(renders):
    arena, voter = two_answers("A text that no other test has rendered.")
    prepare_answers(arena)
    renders.reset_mock()
    assert "<p>A text that no other test" in booth(voter)
    renders.assert_not_called()


def test_a_battle_takes_one_statement_prepared_or_not(arena, voter, django_assert_num_queries):
    battle = voter.battle()
    battle.arena = arena
    with django_assert_num_queries(1):
        assert not blind(battle).turns[0].a_html
    prepare_answers(arena)
    with django_assert_num_queries(1):
        assert blind(battle).turns[0].a_html


@pytest.mark.parametrize(
    "add_name",
    [
        lambda arena: change(arena, aliases="Zorblax"),
        lambda arena: arena.contestants.create(name="Zorblax"),
        lambda arena: arena.contestants.filter(name="Birch").update(model_id="zorblax"),
        lambda arena: arena.contestants.filter(name="Birch").update(former_names=["Zorblax"]),
    ],
)
def test_a_new_name_is_hidden_at_once_and_only_its_answers_are_rendered_again(add_name, renders):
    arena, voter = two_answers("I am Zorblax.")
    prepare_answers(arena)
    assert "Zorblax" in booth(voter)
    add_name(arena)
    unprepared = booth(voter)
    assert "Zorblax" not in unprepared
    renders.reset_mock()
    prepare_answers(arena)
    assert booth(voter) == unprepared
    assert renders.call_count == 1


@pytest.mark.parametrize("stamp", ["code", "names", "task"])
def test_a_copy_with_another_stamp_is_not_shown_and_is_made_again(arena, voter, stamp):
    prepare_answers(arena)
    arena.prepared_answers.update(text="Stale", html="Stale", **{stamp: "another"})
    assert "Stale" not in booth(voter)
    prepare_answers(arena)
    assert not arena.prepared_answers.filter(html="Stale").exists()


def test_preparing_goes_on_where_it_stopped(arena, monkeypatch, renders):
    monkeypatch.setattr(preparing, "ANSWERS_AT_ONCE", 4)
    monkeypatch.setattr(preparing, "time", Mock(monotonic=(10**n for n in count()).__next__))
    assert [prepare_answers(arena, seconds=1) for _ in range(4)] == [False, False, True, True]
    assert arena.prepared_answers.count() == renders.call_count == 9


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's disk cannot be seen.")
def test_copies_leave_room_on_the_disk(arena, monkeypatch):
    usage = SimpleNamespace(total=100 * RESERVE_BYTES, free=2 * RESERVE_BYTES)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    with pytest.raises(NoRoom):
        prepare_answers(arena)
    assert not arena.prepared_answers.exists()


def erase_first_prompt(arena):
    erase_prompts(arena, [arena.prompts.earliest("pk").pk])
    run_jobs()


def test_erasing_a_prompt_erases_its_copies(arena):
    prepare_answers(arena)
    erase_first_prompt(arena)
    assert arena.prepared_answers.count() == 6
    assert not arena.prepared_answers.filter(html__contains="task 0").exists()


@pytest.mark.parametrize(("meanwhile", "left"), [(erase_first_prompt, 6), (close_arena, 0)])
def test_what_goes_while_it_is_being_rendered_is_not_stored(arena, monkeypatch, meanwhile, left):
    render, waiting = copies.html_to_store, [meanwhile]

    def interrupted(text):
        while waiting:
            waiting.pop()(arena)
        return render(text)

    monkeypatch.setattr(copies, "html_to_store", interrupted)
    prepare_answers(arena)
    assert arena.prepared_answers.count() == left
    assert not arena.prepared_answers.filter(html__contains="task 0").exists()


def test_copies_go_with_their_arena(arena):
    prepare_answers(arena)
    run_job(erase_arena(arena).pk)
    assert not PreparedAnswer.objects.exists()


def test_copies_go_with_their_import(arena):
    job = load(arena, {"a.csv": as_csv([{"prompt": "Task 0", "model": "Elm", "answer": "Late."}])})
    prepare_answers(arena)
    assert arena.prepared_answers.filter(text="Late.").exists()
    undo(job)
    assert not arena.prepared_answers.filter(text="Late.").exists()


def test_what_can_no_longer_be_dealt_loses_its_copy(arena):
    prepare_answers(arena)
    alder, birch, cedar = arena.contestants.order_by("name")
    merge(alder, birch)
    rename(cedar, "Elm")
    arena.prompts.filter(pk=arena.prompts.earliest("pk").pk).update(status=Prompt.Status.RETIRED)
    prepare_answers(arena)
    assert arena.prepared_answers.count() == 4
