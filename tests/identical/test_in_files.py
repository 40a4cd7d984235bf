import json

import pytest

from arena.contests.lifecycle import open_arena
from arena.contests.models import Role
from arena.files.digest import digest_of
from arena.files.rows import Kind, Outcome, VoteRow
from ratings.leaderboard.from_file import rate_rows
from ratings.voters.stored import VOTERS
from tests.cast import as_jsonl, board, load, make_arena, person, words
from tests.exports.test_exporting import copy_of, without_ids
from tests.identical.arenas import answers, arena_of, ties, vote_on_all
from tests.importing.steps import check_tallies, export, undo
from tests.judges.bench import found
from votes import exclusions
from votes.exporting import VoteRows, exported_votes

pytestmark = pytest.mark.django_db

ROW = {"model_a": "Alder", "model_b": "Birch", "winner": "tie"}


@pytest.fixture
def arena():
    return arena_of(Alder="aassss", Birch="bbssss")


@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
def test_an_export_imports_into_the_same_board_with_the_ties_marked(arena, voter, file_format):
    vote_on_all(voter, reasons=["Tone"])
    copy = copy_of(arena, file_format)
    assert without_ids(board(copy)) == without_ids(board(arena))
    assert (ties(copy).count(), copy.votes.filter(reasons="Tone").count()) == (4, 2)
    (habits,) = found(copy, VOTERS).examined
    assert habits.votes == 2
    exclusions.exclude(copy, habits.key.removeprefix("file:"), "A test.")
    assert board(copy)["votes"] == 0


def test_rating_a_file_says_how_many_ties_are_automatic(arena, voter):
    vote_on_all(voter)
    rows = list(VoteRows(arena).of(exported_votes(arena)))
    assert rate_rows(rows, style=True, by_prompt=True, tolerance=35)["automatic_ties"] == 4


def test_an_export_adds_nothing_to_its_arena_with_or_without_the_newer_columns(arena, voter):
    vote_on_all(voter, reasons=["Tone"])
    files = export(arena, "votes")
    rows = [json.loads(line) for line in files["votes.jsonl"].splitlines()]
    for row in rows:
        del row["voter_reasons"], row["automatic_tie"]
    for each in (files, {"older.jsonl": as_jsonl(rows)}):
        load(arena, each)
        assert (board(arena)["votes"], ties(arena).count()) == (6, 4)


def test_a_file_without_the_newer_columns_keeps_the_digest_that_it_had():
    rows = [VoteRow(1, "Alder", "Birch", Outcome.A), VoteRow(2, "Alder", "Birch", Outcome.TIE)]
    assert (
        digest_of(Kind.VOTES, rows)
        == "2189cffb584f5c878b84b8061f1c80c2abd0be973a016259a1442c9c198a5b32"
    )


def test_empty_newer_columns_do_not_make_a_file_new(arena):
    load(arena, {"v.jsonl": as_jsonl([ROW])})
    load(arena, {"w.jsonl": as_jsonl([ROW | {"voter_reasons": "", "automatic_tie": "no"}])})
    assert board(arena)["votes"] == 1


def test_only_a_tie_can_be_imported_as_automatic(arena):
    rows = [ROW | {"winner": winner, "automatic_tie": "yes"} for winner in ("a", "tie")]
    load(arena, {"v.jsonl": as_jsonl(rows)})
    assert (board(arena)["votes"], board(arena)["automatic_ties"]) == (2, 1)


def test_a_name_with_only_automatic_ties_is_not_a_voter(arena, admin):
    rows = [ROW | {"voter": "amy"}, ROW | {"voter": "zed", "automatic_tie": "yes"}]
    load(arena, {"v.jsonl": as_jsonl(rows)})
    voters = found(arena, VOTERS)
    assert ([each.key for each in voters.examined], voters.total) == (["file:amy"], 1)
    assert "zed" not in words(admin.open("voters"))


def test_undoing_an_import_of_votes_removes_its_ties(arena, voter):
    vote_on_all(voter)
    copy = make_arena("Copy", models=(), prompts=0)
    assert "4 automatic ties" in undo(load(copy, export(arena, "votes")))
    assert not copy.votes.exists()


@pytest.mark.parametrize(("undone", "votes_left"), [("different", 0), ("same", 2)])
def test_undoing_an_import_of_answers_takes_the_ties_that_rest_on_it(undone, votes_left):
    arena = make_arena("Two files", models=(), prompts=0)
    jobs = {
        "different": load(arena, answers({"Alder": "aa", "Birch": "bb"})),
        "same": load(arena, answers({"Alder": "ss", "Birch": "ss"}, start=2)),
    }
    open_arena(arena)
    vote_on_all(person("amy", arena, Role.VOTER))
    assert "2 automatic ties" in undo(jobs[undone], everything=True)
    assert (arena.votes.count(), ties(arena).count()) == (votes_left, 0)
    check_tallies(arena)
