"""An approved answer competes, but never before someone who knows it."""

import random

import pytest

from arena.contests.blinding import masker_for
from arena.contests.checklist import checklist
from arena.contests.contestants import STAFF_NAME
from arena.contests.lifecycle import open_arena
from arena.contests.models import Arena, Role
from tests.cast import change, load, person, words
from tests.suggestions.steps import OWN, TASK, all_battles, approve, entered, suggest, with_answer
from votes import dealing, scheduling
from votes.merging.combining import merge
from votes.models import Battle

pytestmark = pytest.mark.usefixtures("same_prompt_ids")


def test_the_author_and_the_admin_vote_on_the_models_answers_and_others_on_all(arena, voter, admin):
    answer = entered(voter, admin)
    for knowing in (voter, admin):
        battles = all_battles(knowing)
        assert not with_answer(battles, answer)
        assert sum(each.prompt == answer.prompt for each in battles) == 3
    assert len(with_answer(all_battles(person("colleague", arena, Role.VOTER)), answer)) == 3


def test_an_admin_who_only_read_it_is_not_dealt_it_and_one_who_saw_the_list_is(arena, voter, admin):
    reader, passer_by = (person(name, arena, Role.ADMIN) for name in ("reader", "passer-by"))
    suggestion = suggest(voter, TASK, OWN)
    assert OWN in words(reader.open("review_suggestion", suggestion.pk))
    assert OWN not in words(passer_by.open("suggestions"))
    answer = entered(voter, admin)
    assert OWN not in words(passer_by.open("review_suggestion", suggestion.pk))
    assert not with_answer(all_battles(reader), answer)
    assert with_answer(all_battles(passer_by), answer)


def test_the_author_is_not_dealt_it_after_a_merge(arena, voter, admin):
    answer = entered(voter, admin)
    merge(answer.contestant, arena.contestants.create(name="Help desk"))
    assert not with_answer(all_battles(voter), answer)
    assert with_answer(all_battles(person("colleague", arena, Role.VOTER)), answer)
    assert entered(voter, admin, "A second task").contestant.name == STAFF_NAME


def test_a_waiting_battle_with_it_is_passed_over(arena, voter, admin):
    answer = entered(voter, admin)
    rival = answer.prompt.answers.exclude(pk=answer.pk).first()
    sides = {"answer_a": rival, "answer_b": answer, "low": rival.contestant}
    waiting = Battle.objects.create(
        arena=arena, voter=voter.user, prompt=answer.prompt, high=answer.contestant, **sides
    )
    assert dealing.next_battle(arena, voter.user) != waiting


def test_everyones_answers_are_one_contestant_and_each_is_dealt_the_others(arena, voter, admin):
    colleague = person("colleague", arena, Role.VOTER)
    mine, theirs = entered(voter, admin), entered(colleague, admin, "Decline a meeting")
    assert mine.contestant == theirs.contestant
    assert with_answer(all_battles(voter), theirs)


def test_answers_that_came_from_an_export_are_joined(arena, voter, admin):
    load(arena, {"answers.csv": f"prompt,model,answer\nTask 0,{STAFF_NAME},Done.\n"})
    assert arena.contestants.get(name=STAFF_NAME).is_staff
    staff = entered(voter, admin).contestant
    assert (staff.answers.count(), staff.added_by) == (2, None)


def test_they_cannot_be_merged_with_a_model(arena, voter, admin):
    staff = entered(voter, admin).contestant
    model = arena.contestants.filter(is_staff=False).first()
    for duplicate, kept in ((staff, model), (model, staff)):
        page = admin.send("merge", duplicate=duplicate.pk, kept=kept.pk)
        assert page.context["form"].errors


@pytest.mark.parametrize(
    ("task", "use_answer", "is_entered"),
    [
        (TASK, "if_unchanged", True),
        ("Tell a customer that the refund is refused", "if_unchanged", False),
        ("Tell a customer that their refund is late", "yes", True),
        (TASK, "no", False),
    ],
)
def test_the_answer_to_a_changed_task_competes_only_on_the_admins_word(
    arena, voter, admin, task, use_answer, is_entered
):
    said = words(approve(admin, suggest(voter, TASK, OWN), task=task, use_answer=use_answer))
    assert arena.prompts.get(turns=[task]).answers.exists() == is_entered
    assert ("Their answer is left out" in said) != is_entered
    told = words(voter.open("suggest"))
    assert f"Your answer was {'entered' if is_entered else 'left out'}" in told
    assert ("The admin changed the wording" in told) == (task != TASK)


def test_its_name_hides_no_ordinary_words(arena, voter, admin):
    entered(voter, admin)
    text = "Staff will reply. I am one of the Staff, and our staff have written answers. Answers:"
    assert masker_for(arena).mask(text, TASK).text == text


def test_it_is_no_model_on_the_checklist_and_does_not_keep_the_arena_shut(arena, voter, admin):
    change(arena, state=Arena.State.DRAFT)
    entered(voter, admin)
    _, models, answers, _ = checklist(arena)
    assert (models.status, answers.status) == ("3 models.", "12 of 12 answers ready.")
    open_arena(arena)
    assert arena.is_open


def test_it_gets_a_tenth_of_the_draws_however_much_the_schedule_wants_it(arena, monkeypatch):
    monkeypatch.setattr(scheduling, "chance", random.Random(0))
    staff = arena.contestants.create(name=STAFF_NAME, is_staff=True)
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    scheduling.save_schedule(arena, ids, [1, 1, 50, 1, 50, 50])
    firsts = [scheduling.pairs_by_lot(arena, ids, None, {staff.pk})[0] for _ in range(1000)]
    assert sum(staff.pk in pair for pair in firsts) == pytest.approx(100, abs=30)
