import pytest

from arena.contests.models import Arena
from arena.errors import UserError
from ratings.gate.as_json import as_json
from ratings.gate.deciding import decide
from ratings.gate.presenting import as_text
from ratings.stats.gate import score_of
from tests.cast import as_csv, board, change, load
from tests.gate.duels import duel, gate, models, rule, vote

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("judge", [None, "Umpire"])
@pytest.mark.parametrize(
    ("winners", "answer"),
    [
        (["New"] * 20, "yes"),
        (["Old"] * 20, "no"),
        (["New", "Old"] * 10, "unknown"),
        (["tie"] * 60, "yes"),
        (["tie"] * 16, "unknown"),
        (["New"] * 3, "unknown"),
        (["Old"] * 3, "unknown"),
    ],
)
@pytest.mark.slow(on_servers=True)
def test_votes_and_verdicts_give_the_answer(winners, answer, judge):
    arena = duel(len(winners))
    vote(arena, winners, llm_judge=judge or "")
    found = as_json(gate(arena, judge))
    assert (found.answer, found.judge) == (answer, judge)
    assert (found.needs is None) == (answer != "unknown")


def test_a_model_is_not_compared_with_itself():
    arena = duel(1)
    new, _ = models(arena)
    with pytest.raises(UserError, match="the same model"):
        decide(arena, new, new)


def test_without_votes_it_asks_for_votes_and_verdicts_do_not_stand_in():
    arena = duel(20)
    rule(arena, ["New"] * 20)
    found = as_json(gate(arena))
    assert (found.answer, found.needs, found.score) == ("unknown", "votes", None)


def test_models_that_no_votes_link_are_not_compared():
    arena = duel(20)
    rows = [
        {"prompt": f"Task {n}", "model_a": a, "model_b": b, "winner": winner}
        for n in [*range(20), *range(20)]
        for a, b, winner in [("New", "Weak", "a"), ("Old", "Strong", "b")]
    ]
    load(arena, {"v.csv": as_csv(rows)})
    assert (gate(arena).answer, gate(arena).need) == ("unknown", "votes")


def test_a_paused_model_keeps_its_answer_and_is_named_if_it_needs_votes():
    arena = duel(20)
    arena.contestants.filter(name="Old").update(paused=True)
    assert "more votes on this pair, after resuming `Old`." in as_text(gate(arena))
    vote(arena, ["New"] * 20)
    assert gate(arena).answer == "yes"


def test_its_range_is_the_one_behind_the_leaderboards_switch_or_stay():
    arena = duel(30, category=lambda n: "ab"[n % 2])
    vote(arena, ["New", "Old", "New", "tie", "New", "New"] * 5)
    arena.contestants.filter(name="Old").update(in_use_today=True)
    change(arena, weight_by="category", weights={"a": 3})
    (challenge,) = board(arena)["decision"]["challenges"]
    found = gate(arena)
    assert (challenge["advice"], found.answer) == ("switch", "yes")
    for ours, theirs in [("estimate", "lead"), ("lower", "lower"), ("upper", "upper")]:
        expected = score_of(challenge[theirs])
        assert getattr(found.evidence.score, ours) == pytest.approx(expected, abs=1e-4)
    assert "with the arena's weights" in as_text(found)


def test_it_uses_the_arenas_tolerance_as_it_is_now():
    arena = duel(16)
    rule(arena, ["tie"] * 16)
    Arena.objects.update(gap_that_matters=65)
    assert gate(arena, "Umpire").answer == "yes"


def test_it_says_when_length_control_changes_the_answer():
    arena = duel(40, new=lambda n: "word " * (5 if n < 32 else 400), old=lambda n: "text " * 100)
    vote(arena, ["Old"] * 32 + ["New"] * 8)
    found = gate(arena)
    assert found.answer != "no"
    assert "Without discounting length and formatting, the votes would say: no." in as_text(found)


def test_a_yes_that_the_plain_votes_deny_says_so_in_its_first_line():
    arena = duel(200, new=lambda n: "No." if n < 50 else "word " * 99, old=lambda n: "word " * 99)
    vote(arena, ["Old"] * 50 + ["tie"] * 150)
    assert "but only with length and formatting discounted" in as_text(gate(arena)).split("\n")[0]


def test_a_judge_does_not_excuse_a_candidate_for_losing_with_short_answers():
    arena = duel(60, new=lambda n: "No." if n < 30 else "word " * 99, old=lambda n: "word " * 99)
    rule(arena, ["Old"] * 30)
    found = gate(arena, "Umpire")
    assert found.answer == "no"
    assert "times as much, and length is not discounted" in as_text(found)


def mostly_identical(prompts, differing):
    return duel(prompts, new=lambda n: "Other." if n < differing else f"Old on {n}.")


def test_identical_answers_are_ties_in_proportion_to_what_was_judged():
    arena = mostly_identical(120, differing=30)
    rule(arena, ["Old"] * 2)
    early = gate(arena, "Umpire")
    assert (early.answer, early.need, early.evidence.score.estimate) == (
        "unknown",
        "verdicts",
        0.375,
    )
    rule(arena, [None] * 2 + ["New"] * 14 + ["tie"] * 14)
    assert gate(arena, "Umpire").answer == "yes"


@pytest.mark.parametrize(
    ("prompts", "differing", "answer", "need"),
    [
        (60, 0, "yes", None),
        (90, 1, "yes", None),
        (60, 9, "unknown", "votes"),
        (9, 0, "unknown", "prompts"),
    ],
)
def test_identical_answers_need_no_votes_if_the_rest_cannot_matter(
    prompts, differing, answer, need
):
    found = gate(mostly_identical(prompts, differing))
    assert (found.answer, found.need) == (answer, need)
    assert f"identical on {prompts - differing} of {prompts} prompts" in as_text(found)


def test_rewordings_of_one_task_count_once():
    arena = duel(20, family=lambda n: f"Family {n % 4}")
    rule(arena, ["New"] * 20)
    assert (gate(arena, "Umpire").answer, gate(arena, "Umpire").need) == ("unknown", "prompts")


def test_a_judge_leaves_out_prompts_that_weigh_nothing_or_are_retired():
    arena = duel(50, category=lambda n: "Core" if n < 10 else "Rare")
    rule(arena, ["New"] * 10 + ["Old"] * 40)
    assert gate(arena, "Umpire").answer == "no"
    change(arena, weight_by="category", weights={"rare": 0})
    assert (gate(arena, "Umpire").answer, gate(arena, "Umpire").worst) == ("yes", [])
    change(arena, weight_by="")
    arena.prompts.filter(category="Rare").update(status="retired")
    assert gate(arena, "Umpire").answer == "yes"


@pytest.mark.parametrize("judge", [None, "Umpire"])
@pytest.mark.parametrize(
    ("lack", "answer", "need", "said"),
    [
        ("", "no", None, "failed to answer 40 prompts"),
        (None, "unknown", "answers", "has not been asked 40 prompts"),
    ],
)
def test_winning_the_few_prompts_that_it_answered_is_no_pass(judge, lack, answer, need, said):
    arena = duel(55, new=lambda n: f"New on {n}." if n < 15 else lack)
    vote(arena, ["New"] * 15, llm_judge=judge or "")
    found = as_json(gate(arena, judge))
    assert (found.answer, found.needs, found.unanswered) == (answer, need, 40)
    assert said in found.summary


def test_a_failure_that_cannot_change_the_answer_is_still_shown_first():
    arena = duel(30, new=lambda n: None if n == 29 else f"New on {n}.")
    models(arena)[0].failures.create(prompt=arena.prompts.last(), reason="Filtered.")
    rule(arena, ["Old"] + ["New"] * 28)
    found = as_json(gate(arena, "Umpire"))
    assert found.answer == "yes"
    assert [(each.excerpt, each.reason) for each in found.worst_prompts] == [
        ("Task 29", "gave no answer"),
        ("Task 0", "lost in both orders"),
    ]


def test_the_baselines_failures_do_not_pass_a_candidate():
    found = gate(duel(30, old=lambda n: ""))
    assert (found.answer, found.need) == ("unknown", "answers")
    assert "The baseline failed to answer 30 prompts" in as_text(found)


def test_a_baseline_that_wins_the_few_prompts_that_it_answered_stops_nothing():
    arena = duel(40, old=lambda n: f"Old on {n}." if n < 12 else "")
    rule(arena, ["Old"] * 12)
    assert gate(arena, "Umpire").answer == "unknown"


def test_files_that_give_each_model_its_own_prompts_are_compared_on_the_shared_ones():
    arena = duel(
        60, new=lambda n: "New." if n < 25 else None, old=lambda n: None if 20 <= n < 25 else "Old."
    )
    vote(arena, ["New"] * 20)
    assert gate(arena).answer == "yes"
    assert "has not been asked 35 prompts" in as_text(gate(arena))


def checked(prompts, wrong):
    return duel(
        prompts,
        new=lambda n: "Lyon." if n < wrong else "It is Paris.",
        old=lambda n: "Paris.",
        expected=lambda n: "Paris",
    )


@pytest.mark.parametrize(("wrong", "answer"), [(0, "yes"), (4, "unknown"), (20, "no")])
def test_checks_can_be_the_judge(wrong, answer):
    found = as_json(gate(checked(50, wrong), "checks"))
    assert (found.answer, found.judge) == (answer, "checks")
    assert f"it passes {50 - wrong} and the baseline 50" in found.summary


@pytest.mark.parametrize("judge", [None, "Umpire"])
@pytest.mark.parametrize(("wrong", "answer"), [(2, "yes"), (7, "unknown"), (20, "no")])
def test_checks_stop_a_candidate_that_is_preferred_but_surely_wrong_more_often(
    judge, wrong, answer
):
    arena = checked(30, wrong)
    vote(arena, ["New"] * 30, llm_judge=judge or "")
    found = gate(arena, judge)
    assert found.answer == answer
    assert ("surely worse" in as_text(found)) == (answer != "yes")
    assert "`Task 0`: failed its check" in as_text(found)


def test_a_judge_cannot_pass_what_staff_have_rejected():
    arena = duel(40)
    rule(arena, ["New"] * 40)
    assert gate(arena, "Umpire").answer == "yes"
    votes = [{"model_a": "New", "model_b": "Old", "winner": "ab"[n % 10 > 0]} for n in range(200)]
    load(arena, {"staff.csv": as_csv(votes)})
    found = as_json(gate(arena, "Umpire"))
    assert (found.answer, found.decided_by, gate(arena).answer) == ("unknown", "staff", "no")
    assert "staff votes put it behind `Old`" in found.summary
    assert "Of 200 votes between the two, it won 20 and lost 180." in as_text(gate(arena))
