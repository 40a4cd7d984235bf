from collections import Counter

import pytest

from tests.cast import add_answer, board, change, tables, words
from tests.decision.deciding import CLEAR, EQUAL, MANY, decide, first_line
from tests.page_forms import form_with
from tests.simulated import catch_up, load_votes, meetings
from votes import scheduling
from votes.merging.combining import merge
from votes.reruns.copying import run_again
from votes.turns import turn_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("same_prompt_ids")]


def advice(reader):
    _, *rows = tables(reader.open("decision"))[0]
    return {row[0].split()[0]: row[-1].partition(" Wins")[0] for row in rows}


def test_each_challenger_gets_switch_or_stay(arena, admin):
    load_votes(arena, CLEAR + meetings("Birch", "Cedar", 3, 1, MANY))
    decide(admin, in_use="Birch")
    page = admin.open("leaderboard")
    assert first_line(page) == "Switch to Alder. You can stop voting."
    assert "It is better than Birch, which is in use today." in words(page)
    assert advice(admin) == {"Alder": "Switch", "Birch": "In use today", "Cedar": "Stay"}


def test_a_slightly_better_model_is_not_worth_a_switch(arena, admin):
    load_votes(arena, EQUAL)
    decide(admin, in_use="Birch")
    assert first_line(admin.open("leaderboard")) == "Stay with Birch. You can stop voting."
    assert board(arena)["choice"]["model"] == "Birch"


@pytest.mark.parametrize(
    ("cost", "first"), [(0.005, "Switch to Birch"), (0.0095, "Stay with Alder")]
)
def test_an_equal_model_is_worth_it_only_for_a_real_saving(arena, admin, cost, first):
    load_votes(arena, EQUAL, cost={"Alder": 0.01, "Birch": cost}.get)
    decide(admin, in_use="Alder")
    assert first_line(admin.open("leaderboard")) == f"{first}. You can stop voting."


def test_a_cheaper_challenger_that_may_do_keeps_the_voting_open(arena, admin):
    votes = meetings("Alder", "Birch", 1, 1, MANY) + meetings("Alder", "Birch", 1, 0, range(24))
    load_votes(arena, votes, cost={"Alder": 0.01, "Birch": 0.001}.get)
    decide(admin, in_use="Alder")
    page = admin.open("leaderboard")
    assert first_line(page) == "Alder is a safe choice, but keep voting."
    assert "Still open: whether to switch from Alder to Birch." in words(page)
    assert advice(admin)["Birch"] == "Keep voting"


def test_a_new_model_is_dealt_mostly_against_the_one_in_use(arena, admin, monkeypatch):
    monkeypatch.setattr(scheduling, "chance", scheduling.random.Random(0))
    load_votes(arena, CLEAR + meetings("Birch", "Cedar", 3, 1, MANY))
    decide(admin, in_use="Alder")
    newt = arena.contestants.create(name="Newt")
    for prompt in arena.prompts.all():
        add_answer(newt, prompt, "New.")
    arena.revise()
    catch_up(arena)
    names = dict(arena.contestants.values_list("pk", "name"))
    turn = turn_of(admin.user, arena)
    firsts = (next(scheduling.pairs_to_try(arena, turn, None)) for _ in range(200))
    dealt = Counter(frozenset(map(names.get, pair)) for pair in firsts)
    assert dealt[frozenset(["Alder", "Newt"])] > 120
    assert sum(number for pair, number in dealt.items() if "Newt" in pair) > 170


def test_only_one_model_is_in_use_and_the_mark_can_be_taken_away(arena, admin):
    load_votes(arena, CLEAR)
    decide(admin, in_use="Alder")
    decide(admin, in_use="Birch")
    assert [each.name for each in arena.contestants.filter(in_use_today=True)] == ["Birch"]
    decide(admin, in_use_today="")
    assert first_line(admin.open("leaderboard")) == "Choose Alder. You can stop voting."


def test_a_stale_form_keeps_another_admins_mark(arena, admin):
    load_votes(arena, CLEAR)
    stale = form_with(admin.open("decision_settings"), "Save")
    decide(admin, in_use="Birch")
    stale.press("Save", monthly_answers=5000)
    arena.refresh_from_db()
    assert arena.contestants.get(in_use_today=True).name == "Birch"
    assert arena.monthly_answers == 5000


def test_the_decision_survives_a_merge_and_a_rerun(arena, admin):
    load_votes(arena, CLEAR + meetings("Alder", "Birch 2", 3, 1))
    decide(admin, in_use="Birch 2", gap_that_matters=60, currency="eur", exchange_rate=0.9)
    merge(*(arena.contestants.get(name=name) for name in ("Birch 2", "Birch")))
    change(arena, state="closed")
    again = run_again(arena, "Again")
    assert again.contestants.get(in_use_today=True).name == "Birch"
    assert (again.gap_that_matters, again.currency, again.exchange_rate) == (60, "EUR", 0.9)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"currency": "EUR"}, "Say how many EUR one US dollar is worth."),
        ({"exchange_rate": 2}, "For USD this is 1."),
        ({"currency": "€"}, "Give a code of three letters"),
        ({"currency": "EUR", "exchange_rate": "nan"}, "Enter a number."),
        ({"monthly_answers": 10**30}, "less than or equal to"),
        ({"gap_that_matters": 50}, "Select a valid choice."),
    ],
)
def test_bad_settings_are_refused(arena, admin, given, message):
    assert message in decide(admin, **given)
    arena.refresh_from_db()
    assert (arena.currency, arena.exchange_rate, arena.gap_that_matters) == ("USD", 1, 55)
