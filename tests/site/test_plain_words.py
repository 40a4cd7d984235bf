"""The sentences on the pages behind the leaderboard say no more than the figures do."""

import re

import pytest

from arena.contests.models import Answer
from ratings.findings import Findings
from ratings.sections.length import length_section
from ratings.study.running import STUDY
from tests.site.cast import as_jsonl, board, change, load, make_arena, words
from tests.site.simulated import boost, simulate
from votes.models import Vote

COSTS = [0.02, 0.01, 0.008, 0.006, 0.001]


@pytest.fixture
def arena():
    return make_arena(models=(), prompts=0)


def study_again(arena):
    arena.revise()
    STUDY.catch_up(arena)


def test_slices_that_are_too_thin_are_not_said_to_be_alike(arena, viewer):
    simulate(arena, prompts=9, votes=600, labels=lambda n: {"category": f"Kind {n % 3}"})
    for page in ("slices", "read_report"):
        text = words(viewer.open(page))
        assert "Too little data to say where a model is strong or weak." in text
        assert "No model stands out" not in text


def test_difficulties_run_from_easy_to_hard(arena, viewer):
    levels = ["Easy", "Medium", "Hard"]
    simulate(arena, prompts=9, votes=200, labels=lambda n: {"difficulty": levels[n % 3]})
    assert [each.value for each in viewer.open("slices").context["grids"][0]["columns"]] == levels


def test_the_board_says_why_it_counts_fewer_prompts_than_there_are(arena, viewer):
    simulate(arena, prompts=12, votes=200, labels=lambda n: {"family": f"Task {n // 2}"})
    assert board(arena)["prompts"] == 6
    for page in ("leaderboard", "read_report"):
        assert "Rewordings of one task count as one prompt." in words(viewer.open(page))


def test_without_costs_the_page_advises_on_speed(arena, viewer):
    simulate(arena, votes=1000, plant=boost("Alder", slice(None), 2))
    Answer.objects.filter(contestant__name="Alder").update(latency_ms=500)
    study_again(arena)
    page = words(viewer.open("costs"))
    assert "Alder is in front, and no faster model matches it." in page
    assert "It typically answers in 0.5 s. Nothing is faster." in page
    assert "Per 1,000 answers" not in page


def test_a_model_with_no_cost_is_named_as_left_out(arena, viewer):
    simulate(arena, votes=300, costs=COSTS)
    Answer.objects.filter(contestant__name="Birch").update(cost=None)
    study_again(arena)
    assert "Left out, with no cost to compare: Birch." in words(viewer.open("costs"))


def test_a_gap_that_is_likely_but_not_proven_is_explained(arena, viewer):
    simulate(arena, votes=300, costs=COSTS)
    overall = arena.findings.get(key="overall")
    rows = overall.data["controlled"]["models"]
    for row in rows:
        row["rating"] = 1050 if row is rows[0] else 1000
    overall.data["controlled"]["verdict"]["leaders"] = [row["model"] for row in rows]
    overall.data |= {"gap_margins": [[40] * 5] * 5, "ahead": [[0] * 5] * 5}
    overall.save()
    assert "wins about 43% of the time. It is probably the weaker" in words(viewer.open("costs"))
    page = words(viewer.open("compare", rows[0]["id"], rows[1]["id"]))
    assert "51% to 63%. That suggests a real difference" in page
    assert "gamble" not in words(viewer.open("costs"))
    overall.data["gap_margins"] = [[200] * 5] * 5
    overall.save()
    assert "worse than the best. It is still a gamble." in words(viewer.open("costs"))


def test_a_leader_that_lost_its_own_meetings_with_a_rival_is_said_to_have(arena, viewer):
    met = [("Alder", "Birch", 10, 30), ("Alder", "Cedar", 390, 10), ("Birch", "Cedar", 200, 200)]
    rows = [
        dict(zip(("model_a", "model_b", "wins_a", "wins_b"), each, strict=True)) for each in met
    ]
    load(arena, {"pairs.jsonl": as_jsonl(rows)})
    STUDY.catch_up(arena)
    for page in ("head_to_head", "read_report"):
        text = words(viewer.open(page))
        assert "Alder is rated above Birch, but when they met it won 10 and lost 30." in text
        assert "rated above Cedar" not in text


def test_slices_of_a_weighted_board_say_that_they_are_not_weighted(arena, viewer):
    change(arena, weight_by="category", weights={"Kind 0": 3})
    simulate(arena, prompts=9, votes=200, labels=lambda n: {"category": f"Kind {n % 3}"})
    assert "Slices are not weighted." in words(viewer.open("slices"))


@pytest.mark.parametrize(
    ("length", "bold", "headline"),
    [
        (80, 0, "These voters favour longer answers."),
        (-15, 0, "These voters slightly favour shorter answers."),
        (0, -50, "Formatting sways these voters, but length does not clearly."),
    ],
)
def test_the_headline_on_length_matches_what_sways_the_voters(arena, length, bold, headline):
    simulate(arena, prompts=10, votes=200)
    findings = Findings(arena)
    sizes = {"length": length, "headings": 0, "list_items": 0, "bold": bold}
    findings.board["style"] = {
        name: {"estimate": size, "lower": size - 10, "upper": size + 10}
        for name, size in sizes.items()
    }
    assert length_section(findings)["length_summary"][0] == headline


def test_three_votes_are_called_thin_wherever_they_are_shown(arena, admin):
    simulate(arena, prompts=2, votes=3)
    assert "Too early to say whether length matters." in words(admin.open("length"))
    assert re.search(r'<td class="[^"]*thin', admin.open("head_to_head").text)
    assert "Follows the board:" not in words(admin.open("prompt_quality"))


def test_a_prompt_of_ties_is_not_said_to_be_easy_and_leads_to_its_answers(arena, admin):
    simulate(arena, prompts=5, votes=200)
    Vote.objects.filter(prompt__key="3").update(outcome="tie")
    study_again(arena)
    page = admin.open("prompt_quality")
    assert "all good, or all wrong" in words(page)
    assert admin.url("prompt_answers", arena.prompts.get(key="3").pk) in page.text


def test_a_report_says_when_it_is_behind(arena, viewer):
    assert "being worked out" in words(viewer.open("read_report"))
    simulate(arena, prompts=5, votes=50)
    assert "has changed since" not in words(viewer.open("read_report"))
    arena.revise()
    assert "has changed since" in words(viewer.open("read_report"))
