import csv
import io
import json

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.contests.lifecycle import close_arena, open_arena
from arena.contests.models import Role
from arena.contests.prompts import add_prompt
from arena.files.templates import template
from arena.scores.score_sets import as_rows
from ratings.exports.files import export_file
from tests.cast import add_answer, board, load, make_arena, person, words
from tests.simulated import simulate

pytestmark = pytest.mark.django_db


def download(admin, what, file_format="jsonl", **options):
    response = admin.send("export", what=what, format=file_format, **options)
    return b"".join(response.streaming_content).decode("utf-8-sig")


def copy_of(arena, file_format):
    files = {
        f"{what}.{file_format}": "".join(export_file(arena, what, file_format))
        for what in ("prompts", "answers", "votes")
    }
    copy = make_arena("Copy", models=(), prompts=0)
    load(copy, files)
    return copy


def without_ids(found):
    return {**found, "models": [{**row, "id": None} for row in found["models"]]}


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
def test_an_export_imports_into_the_same_board(file_format):
    arena = make_arena(models=(), prompts=0)
    simulate(arena, prompts=12, votes=300, labels=lambda n: {"family": f"Task {n // 2}"})
    load(arena, {"counts.csv": "model_a,model_b,wins_a,wins_b,both_bad\nAlder,Fir,7,3,2\n"})
    open_arena(arena)
    voter = person("voter", arena, Role.VOTER)
    for choice in ("a", "a", "b", "both_bad", "tie"):
        battle = voter.vote(choice)
    voter.send("undo", battle.pk)
    assert without_ids(board(copy_of(arena, file_format))) == without_ids(board(arena))


TEXT = st.tuples(
    st.sampled_from(["", "=", "+", "-", "@", "'", "'="]),
    st.text(
        st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.sampled_from('\n",;'),
        max_size=12,
    ),
)
TEXTS = TEXT.map(lambda parts: f"{parts[0]}x{parts[1]}x")


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=2),
    TEXTS,
    st.sampled_from(["csv", "jsonl"]),
)
def test_any_text_comes_back_unchanged(turns, comment, file_format):
    with transaction.atomic():
        arena = make_arena(models=["=Alder", "Birch"], prompts=0)
        asked, *said = zip(*turns, strict=True)
        said[1] = [f"{each}y" for each in said[1]]  # the same text twice is not dealt
        prompt = add_prompt(arena, asked)
        for contestant, replies in zip(arena.contestants.all(), said, strict=True):
            add_answer(contestant, prompt, *replies)
        open_arena(arena)
        person("voter", arena, Role.VOTER).vote(comment=comment)
        fields = (
            "prompt__turns",
            "contestant_a__name",
            "answer_a__turns",
            "answer_b__turns",
            "comment",
        )
        assert (
            copy_of(arena, file_format).votes.values(*fields).get()
            == arena.votes.values(*fields).get()
        )
        transaction.set_rollback(True)


def test_no_cell_of_a_csv_file_starts_a_formula(arena, admin, voter):
    voter.vote(comment="=HYPERLINK(1)")
    close_arena(arena)
    (row,) = csv.DictReader(io.StringIO(download(admin, "votes", "csv")))
    assert row["comment"] == "'=HYPERLINK(1)"


def test_voters_are_pseudonyms_unless_the_admin_asks(arena, admin, voter):
    voter.vote()
    voter.vote()
    close_arena(arena)
    (name,) = {json.loads(line)["voter"] for line in download(admin, "votes").splitlines()}
    assert name.startswith("voter-")
    assert "voter@example.com" in download(admin, "votes", name_voters="on")


def test_pairs_hold_the_chosen_answer_first_and_leave_out_ties(arena, admin, voter):
    battle = voter.vote("b")
    voter.vote("tie")
    pair = json.loads(download(admin, "pairs", unblind="on"))
    assert [pair["chosen"], pair["rejected"]] == battle.answer_b.turns + battle.answer_a.turns


def test_an_admin_gives_up_voting_to_export_named_answers(admin):
    assert "give up voting" in words(admin.send("export", what="answers"))
    assert "Task 0" in download(admin, "prompts")
    assert admin.battle()
    assert "Reply 0" in download(admin, "answers", unblind="on")
    assert admin.battle() is None


def test_the_leaderboard_is_exported(arena, admin, voter):
    voter.vote()
    best = board(arena)["models"][0]
    first = next(csv.DictReader(io.StringIO(download(admin, "leaderboard", "csv"))))
    assert (first["model"], float(first["rating"])) == (best["model"], best["rating"])


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
def test_benchmark_scores_are_offered_once_there_are_some_and_import_again(
    arena, admin, file_format
):
    assert "benchmark scores" not in words(admin.open("import"))
    more = "model,version,benchmark,score,stderr\n=Fir,2,Grammar,-12.5,0.001\nFir,3,Grammar,100,\n"
    load(arena, {"scores.csv": template("scores"), "more.csv": more})
    assert "Public benchmark scores" in words(admin.open("import"))
    load(copy := make_arena("Copy"), {"scores": download(admin, "scores", file_format)})
    assert as_rows(copy.benchmark_scores.all()) == as_rows(arena.benchmark_scores.all())
    assert copy.benchmark_scores.count() == 5
