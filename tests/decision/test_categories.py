from collections import Counter
from random import Random

import pytest

from tests.cast import board, change, tables, words
from tests.decision.deciding import first_line
from tests.simulated import catch_up, load_votes, meetings
from votes import scheduling

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("same_prompt_ids")]

LEGAL, SALES, TINY = range(80), range(80, 110), range(110, 112)


def label(number):
    if number in TINY:
        return {"category": "Tiny"}
    return {"category": "Legal" if number in LEGAL else ["Sales", "sales"][number % 2]}


def choices(reader):
    _, *rows = tables(reader.open("decision"))[1]
    return {row[0].split()[0]: row[1] for row in rows}


def test_each_category_gets_a_choice_beside_what_one_model_would_lose(arena, viewer):
    votes = meetings("Alder", "Birch", 5, 1, LEGAL) + meetings("Alder", "Birch", 1, 5, SALES)
    load_votes(arena, votes, label)
    assert choices(viewer) == {"Legal": "Alder Safe", "Sales": "Birch Safe"}
    loses = "With Alder for everything, you would probably lose most in “Sales”, where Birch wins"
    assert loses in words(viewer.open("decision"))
    assert "a gap that matters in “Sales” (Birch)" in words(viewer.open("read_report"))


def test_a_small_category_borrows_instead_of_following_its_luck(arena, viewer):
    votes = meetings("Alder", "Birch", 3, 1, [*LEGAL, *SALES]) + meetings(
        "Alder", "Birch", 1, 2, TINY
    )
    load_votes(arena, votes, label)
    assert choices(viewer)["Tiny"] == "Alder A leaning: add prompts"
    change(arena, goal="categories")
    arena.revise()
    catch_up(arena)
    page = viewer.open("leaderboard")
    assert first_line(page) == "Alder is a safe choice overall. Some categories need more prompts."
    assert "More prompts are needed for a safe choice in “Tiny”." in words(page)


def test_a_category_weighted_0_needs_no_choice(arena, viewer):
    change(arena, goal="categories", weight_by="category", weights={"Tiny": 0})
    votes = meetings("Alder", "Birch", 3, 1, [*LEGAL, *SALES, *TINY])
    load_votes(arena, votes, label)
    assert set(choices(viewer)) == {"Legal", "Sales"}
    assert first_line(viewer.open("leaderboard")) == "Choose Alder. You can stop voting."


def test_that_goal_deals_the_categories_in_doubt(arena, voter, viewer, monkeypatch):
    monkeypatch.setattr(scheduling, "chance", Random(0))
    change(arena, goal="categories")
    # Sales has more votes on each prompt, so it would otherwise be dealt last.
    votes = meetings("Alder", "Birch", 1, 0, LEGAL) + meetings("Alder", "Birch", 1, 1, SALES)
    load_votes(arena, votes, label)
    page = viewer.open("leaderboard")
    assert first_line(page) == "Alder is a safe choice, but keep voting."
    assert "More votes are needed for a safe choice in “Sales”." in words(page)
    dealt = Counter(voter.vote().prompt.category.title() for _ in range(20))
    assert dealt["Sales"] >= 15

    change(arena, goal="choose")
    voter.vote()  # It was dealt before the change.
    assert voter.vote().prompt.category == "Legal"
    assert board(arena)["decision"]["open_categories"] == []
    assert not arena.category_schedules.exists()


def test_that_goal_names_a_categorys_other_choice_at_the_top(arena, viewer):
    change(arena, goal="categories")
    votes = meetings("Alder", "Birch", 5, 1, LEGAL) + meetings("Alder", "Birch", 1, 5, SALES)
    load_votes(arena, votes, label)
    assert "By category, choose Birch for “Sales”." in words(viewer.open("leaderboard"))


def test_a_model_that_was_barely_seen_in_a_category_is_not_safe_there(arena, viewer):
    votes = meetings("Alder", "Birch", 5, 1, LEGAL) + meetings("Alder", "Birch", 1, 0, SALES[:20])
    load_votes(arena, votes + meetings("Birch", "Cedar", 2, 1, [*LEGAL, *SALES]), label)
    assert choices(viewer) == {"Legal": "Alder Safe", "Sales": "Alder A leaning: needs votes"}
    assert "not yet known whether Alder will do in “Sales”" in words(viewer.open("decision"))
    assert "It is not shown to be safe in “Sales”." in words(viewer.open("read_report"))
