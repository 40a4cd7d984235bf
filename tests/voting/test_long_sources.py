"""A voter gets a few pairs in a row on a long source, and its prompts keep their share."""

import random
from collections import Counter
from importlib import import_module
from itertools import combinations, groupby

import pytest
from django.apps import apps
from django.utils import timezone

from arena.accounts.models import User
from arena.contests.access import expose
from arena.contests.contestants import set_paused
from arena.contests.models import Arena, Prompt, Role
from arena.contests.prompts import add_prompt
from arena.text.long_sources import long_source
from arena.text.prompt_context import NO_CONTEXT, Attached, Context, Message
from tests.cast import add_answer, change, make_arena, person
from votes import dealing, scheduling
from votes.models import Battle, CategorySchedule
from votes.tallies import add_to_tallies

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("same_prompt_ids")]

MODELS = ("Alder", "Birch", "Cedar", "Damson", "Elm")


@pytest.fixture(autouse=True)
def _seeded(monkeypatch):
    monkeypatch.setattr(scheduling, "chance", random.Random(0))


def contract(number):
    return "\n".join(f"Clause {clause} of contract {number} applies." for clause in range(120))


def arena_with(short=0, contracts=0, questions=1, models=5):
    arena = make_arena(models=MODELS[:models], prompts=short)
    for number in range(contracts):
        for question in range(questions):
            context = Context(reference=contract(number))
            prompt = add_prompt(arena, [f"Question {question}"], context, category="Legal")
            for seat, contestant in enumerate(arena.contestants.all()):
                add_answer(contestant, prompt, f"Reply {seat} to question {question}.")
    change(arena, state=Arena.State.OPEN)
    return arena


def voter_on(**shape):
    return person("voter", arena_with(**shape), Role.VOTER)


def source_of(battle):
    return battle.prompt.long_source


def lengths_of_runs(battles):
    return [len(list(run)) for source, run in groupby(battles, source_of) if source]


def dealt_to_many(arena, voters, votes_each):
    """Each voter's battles. Of a vote, only what dealing reads is stored."""
    everyone = []
    for number in range(voters):
        user, battles = User.objects.create(email=f"{number}@example.com"), []
        for _ in range(votes_each):
            battles.append(battle := dealing.next_battle(arena, user))
            Battle.objects.filter(pk=battle.pk).update(state="voted", decided_at=timezone.now())
            add_to_tallies([(battle.low_id, battle.high_id, battle.prompt_id, 1)])
        everyone += battles
    return everyone


def share_of_long(battles):
    return sum(bool(source_of(each)) for each in battles) / len(battles)


def favour_the_first_pair(arena):
    """It gets half of the weight."""
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    first, *others = combinations(ids, 2)
    scheduling.save_schedule(arena, ids, [len(others)] + [1] * len(others))
    return first


@pytest.mark.parametrize(
    "task",
    [
        lambda question, text: ([question], Context(reference=text)),
        lambda question, text: ([question], Context(history=(Message("user", text),))),
        lambda question, text: ([f"{question}\n\n{text}"], NO_CONTEXT),
        lambda question, text: ([f"{text}\n{question}"], NO_CONTEXT),
        lambda question, text: ([f"Read this.\n{text}", question], NO_CONTEXT),
        lambda question, text: (
            [question],
            Context(attachments=(Attached(text[:30], "a.pdf", "application/pdf", len(text)),)),
        ),
    ],
    ids=["reference", "history", "pasted after", "pasted before", "first turn", "document"],
)
def test_questions_on_one_long_text_share_a_source(task):
    source = long_source(*task("Who pays?", contract(1)))
    assert source
    assert long_source(*task("When does it end?", contract(1))) == source
    assert long_source(*task("Who pays?", contract(2))) not in (source, "")
    assert long_source(*task("Who pays?", "A short note.")) == ""


def test_a_long_question_on_one_line_is_its_own_source():
    assert long_source(["a" * 4000], NO_CONTEXT) not in ("", long_source(["b" * 4000], NO_CONTEXT))


def test_prompts_stored_earlier_get_their_source(arena):
    pasted = add_prompt(arena, [f"Who pays?\n{contract(1)}"])
    Prompt.objects.update(long_source="")
    migration = import_module("arena.contests.migrations.0009_long_sources_of_earlier_prompts")
    migration.mark_long_sources(apps, None)
    marked = Prompt.objects.exclude(long_source="").values_list("pk", "long_source")
    assert list(marked) == [(pasted.pk, pasted.long_source)]


def test_a_voter_gets_four_on_a_contract_and_then_another_contract():
    voter = voter_on(contracts=4, questions=5)
    assert lengths_of_runs([voter.vote() for _ in range(12)]) == [4, 4, 4]


def test_other_questions_on_the_contract_come_before_answers_that_were_seen():
    voter = voter_on(contracts=2, questions=4, models=3)
    battles = [voter.vote() for _ in range(4)]
    assert len({answer for each in battles for answer in (each.answer_a, each.answer_b)}) == 8


def test_with_one_question_the_pairs_change_and_no_answer_comes_a_third_time_in_a_row():
    arena = arena_with(contracts=12)
    favour_the_first_pair(arena)
    battles = dealt_to_many(arena, voters=1, votes_each=32)
    assert max(lengths_of_runs(battles)) == 4
    for _, run in groupby(battles, source_of):
        showings = Counter(answer for each in run for answer in (each.answer_a, each.answer_b))
        assert max(showings.values()) <= 2


def test_a_skip_ends_the_run():
    voter = voter_on(contracts=3, questions=5)
    for _ in range(3):
        first, skipped = voter.vote(), voter.vote("skip")
        assert source_of(first) == source_of(skipped) != source_of(voter.battle())


def test_a_skip_moves_on_although_the_likeliest_pair_has_only_that_source():
    voter = voter_on(contracts=1, questions=5, models=3)
    alder, birch, cedar = voter.arena.contestants.order_by("pk")
    scheduling.save_schedule(voter.arena, [alder.pk, birch.pk, cedar.pk], [10**6, 1, 1])
    short = add_prompt(voter.arena, ["Say hello"])
    add_answer(birch, short, "Hello.")
    add_answer(cedar, short, "Good morning.")
    assert source_of(voter.vote("skip"))
    assert voter.battle().prompt == short


def test_an_undone_vote_and_a_second_tab_do_not_lengthen_the_run():
    voter = voter_on(contracts=3, questions=5)
    first, second = voter.vote(), voter.vote()
    voter.send("undo", second.pk)
    assert voter.battle() == dealing.next_battle(voter.arena, voter.user) == second
    assert lengths_of_runs([first, *(voter.vote() for _ in range(4))]) == [4, 1]


def test_a_run_leaves_out_what_dealing_always_leaves_out():
    voter = voter_on(contracts=1, questions=3, models=4)
    alder, birch, cedar, damson = voter.arena.contestants.order_by("pk")
    exposed, alike, _ = voter.arena.prompts.order_by("pk")
    expose(voter.user, [exposed.pk])
    set_paused(damson, True)
    birch.answers.filter(prompt=alike).delete()
    add_answer(birch, alike, *alder.answers.get(prompt=alike).turns)
    battles = []
    while voter.battle():
        battles.append(voter.vote())
    assert len(battles) == 5
    assert exposed not in {each.prompt for each in battles}
    assert {each.high for each in battles} == {birch, cedar}
    assert (alike, birch) not in {(each.prompt, each.high) for each in battles}


def test_long_prompts_keep_their_share_while_most_prompts_have_no_vote():
    # If each draw of one gave four votes, they would get half.
    battles = dealt_to_many(arena_with(short=48, contracts=12), voters=8, votes_each=20)
    assert share_of_long(battles) == pytest.approx(0.2, abs=0.05)
    runs = lengths_of_runs(battles)
    assert sum(runs) / len(runs) > 3


def test_the_pair_that_matters_keeps_its_weight_and_its_share_of_long_prompts():
    arena = arena_with(short=80, contracts=20, models=4)
    favoured = favour_the_first_pair(arena)
    battles = dealt_to_many(arena, voters=10, votes_each=16)
    theirs = [each for each in battles if (each.low_id, each.high_id) == favoured]
    # Runs pass it over when its answers were just seen. Between seeds this varies by 0.05.
    assert len(theirs) / len(battles) == pytest.approx(0.44, abs=0.12)
    assert share_of_long(theirs) == pytest.approx(0.2, abs=0.04)


def test_a_category_that_needs_votes_gets_its_share_and_its_runs():
    arena = arena_with(short=30, contracts=4, questions=4, models=3)
    change(arena, goal=Arena.Goal.CATEGORIES)
    ids = sorted(arena.contestants.values_list("pk", flat=True))
    legal = CategorySchedule(
        arena=arena, spellings=["Legal"], share=0.9, contestant_ids=ids, weights=[1, 1, 1]
    )
    scheduling.save_schedule(arena, ids, [1, 1, 1], [legal])
    battles = dealt_to_many(arena, voters=4, votes_each=16)
    assert share_of_long(battles) > 0.8
    runs = lengths_of_runs(battles)
    assert sum(runs) / len(runs) > 2.5
