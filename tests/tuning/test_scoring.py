import numpy as np
import pytest
import scipy

from arena.tuning.conversations import Lesson
from arena.tuning.folder import Measured
from arena.tuning.scoring import bits_per_byte, is_correct, share_correct
from arena.tuning.splitting import Sets


def only_test(answers, groups):
    return Sets([], [], [Lesson((), answer) for answer in answers], list(groups), [])


@pytest.mark.parametrize(
    ("answer", "reply", "verdict"),
    [
        ("shopping list", " **Shopping list**.", True),
        ("shopping list", "shopping list\nAnd more", True),
        ("1000", "1,000", True),
        ("json", "{}", False),
        ("```\nx\n```", "```\nx\n```", True),
        ("one\ntwo", "one", False),
        ("shopping list", "shopping list update", False),
        ("shopping list", "", False),
    ],
)
def test_a_reply_is_correct_if_it_says_the_answer_and_no_more(answer, reply, verdict):
    assert is_correct(answer, reply) is verdict


def test_bits_are_counted_by_the_byte():
    assert bits_per_byte(Measured(bits=[4, 8]), only_test(["é", "abcd"], [0, 1])).value == 2


def test_independent_examples_get_the_textbook_intervals():
    bits = np.random.default_rng(0).uniform(1, 3, 400)
    sets = only_test("a" * 400, range(400))
    measured = Measured(bits=list(bits), replies=["a"] * 100 + ["b"] * 300)
    by_t = scipy.stats.ttest_1samp(bits, 0).confidence_interval()
    by_wilson = scipy.stats.binomtest(100, 400).proportion_ci(method="wilson")
    assert bits_per_byte(measured, sets)[2:] == pytest.approx(tuple(by_t))
    assert share_correct(measured, sets)[2:] == pytest.approx(tuple(by_wilson), abs=0.001)


@pytest.mark.parametrize("replies", ["aabab", "bbbbb"])
def test_copies_of_an_example_narrow_no_interval(replies):
    def estimates(copies):
        measured = Measured(bits=[1, 2, 3, 4, 9] * copies, replies=list(replies) * copies)
        sets = only_test("a" * 5 * copies, list(range(5)) * copies)
        return [*bits_per_byte(measured, sets), *share_correct(measured, sets)]

    assert estimates(10) == pytest.approx(estimates(1))
    assert estimates(1)[-1] > 0.5


def test_the_shares_interval_holds_the_truth_when_families_differ():
    chance, groups = np.random.default_rng(0), np.repeat(range(30), 5)
    sets, held = only_test("a" * 150, groups), 0
    for _ in range(200):
        right = chance.random(150) < chance.beta(1.4, 0.6, 30)[groups]
        found = share_correct(Measured(replies=["a" if it else "b" for it in right]), sets)
        held += found.lower <= 0.7 <= found.upper
    assert 0.91 <= held / 200 <= 0.99
