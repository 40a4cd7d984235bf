import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ratings.stats import columns, rate
from ratings.stats.board import fit_board
from ratings.stats.comparisons import Comparisons, style_contrast
from tests.stats.arenas import simulated

VOTES = {"model_a": ["x", "y", "x"], "model_b": ["y", "z", "z"], "outcome": [1, 0.5, 0]}


class PandasColumn(list):
    """The part of a pandas column that `rate` uses."""

    def factorize(self, *, use_na_sentinel):
        distinct, codes = np.unique(self, return_inverse=True)
        return codes, distinct


@pytest.mark.parametrize(
    "column", [tuple, np.array, lambda values: np.array(values, dtype=object), PandasColumn]
)
def test_any_kind_of_column_gives_the_same_board(column):
    votes = VOTES | {"prompt": [7, 7, 9]}
    board = rate(**{name: column(values) for name, values in votes.items()})
    assert board.models == rate(**votes).models
    assert board.upper == pytest.approx(rate(**votes).upper)
    assert {type(model) for model in board.models} == {str}


@pytest.mark.parametrize("bits", [1, 18], ids=["colliding", "spread"])
@pytest.mark.parametrize("votes", [0, 40_000])
def test_names_in_a_text_array_are_never_confused(monkeypatch, bits, votes):
    monkeypatch.setattr(columns, "HASH_BITS", bits)
    a, b = np.random.default_rng(0).choice(["ab", "ba", "a", "a ", "模型", "🙂"], (votes, 2)).T
    names, coded_a, coded_b = columns.code_models(a, b)
    assert [names[code] for code in (*coded_a, *coded_b)] == [*a, *b]


def test_the_room_made_for_a_long_list_leaves_no_name_behind():
    a, b = ["z", "\x01", "b"] * 20_000, ["b", "c", "\x01"] * 20_000
    assert len(a) > columns.ROWS_WORTH_A_KEY * columns.ROOM_FOR_MODELS
    names, coded_a, coded_b = columns.code_models(a, b)
    assert names == ("\x01", "b", "c", "z")
    assert [names[code] for code in (*coded_a, *coded_b)] == a + b


@pytest.mark.parametrize(
    ("prompt", "distinct"),
    [
        (["p", "q", "p"], 2),
        (np.array(["", "q", "q"]), 1),
        (np.array(["", "", ""]), 0),
        ([3, "3", None], 2),
        (np.array([-1, -1, 5]), 2),
        (np.array([1.0, np.nan, np.nan]), 1),
        (["", None, float("nan")], 0),
        (np.array([10**15, 1, 10**15]), 2),
    ],
)
def test_prompts_are_any_labels_and_may_be_missing(prompt, distinct):
    assert rate(**VOTES, prompt=prompt).prompts == distinct


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"model_b": ["y"]}, "model_b must have one value for each of the 3 votes"),
        ({"model_b": ["y", "y", "z"]}, "Vote 2 has 'y' on both sides"),
        ({"model_a": ["x", None, "x"]}, "non-empty string, not None"),
        ({"model_a": "xyx"}, "model_a must be a sequence"),
        ({"model_a": [["x"], ["y"], ["x"]]}, "model_a must be a sequence"),
        ({"outcome": [1, 2, 0]}, "vote 2 has 2"),
        ({"outcome": [1, 0, None]}, "vote 3 has nan"),
        ({"outcome": ["a", "b", "tie"]}, "outcome must hold only numbers"),
        ({"prompt": ["p"]}, "prompt must have one value"),
        ({"style_a": [[1], [2], [3]]}, "both style_a and style_b"),
        ({"style_a": [[1]], "style_b": [[2]]}, "one row for each of the 3 votes"),
        ({"style_a": np.ones((3, 2)), "style_b": np.ones((3, 1))}, "one shape"),
        ({"style_a": [1, -2, 3], "style_b": [1, 2, 3]}, "not negative"),
        ({"style_a": [1, np.inf, 3], "style_b": [1, 2, 3]}, "finite"),
        ({"replicates": 0}, "replicates must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(mistake, message):
    with pytest.raises(ValueError, match=message):
        rate(**VOTES | mistake)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"a": [0, 1, 3]}, "indexes into the 3 models"),
        ({"count": [1, -1, 1]}, "below 0"),
        ({"count": [1, 0.5, 1]}, "whole numbers"),
        ({"cluster": [0, -2, 0]}, "below -1"),
        ({"position": [0, 1, 2]}, "only 0 and 1"),
        ({"models": ("x", "x", "z")}, "same name"),
    ],
)
def test_inconsistent_coded_votes_are_refused(mistake, message):
    with pytest.raises(ValueError, match=message):
        replace(Comparisons.from_names(**VOTES), **mistake)


def test_an_unknown_text_has_no_contrast():
    contrast = style_contrast([[3, 0], [np.nan, np.nan]], [[0, 0], [5, 1]])
    assert contrast.tolist() == [[0.75, 0], [0, 0]]


def test_a_model_without_votes_is_left_out():
    votes = Comparisons(("idle", "x", "zero", "y"), [1, 2], [3, 3], [1, 1], count=[2, 0])
    assert fit_board(votes).models == ("x", "y")


@pytest.mark.parametrize("prompts", [8, None])
@pytest.mark.parametrize("votes", [40, 1500])
def test_a_counted_row_is_the_same_as_its_votes(prompts, votes):
    single = simulated(prompts=prompts, votes=votes)
    fields = single.a, single.b, single.outcome, single.cluster
    repeated = Comparisons(single.models, *(column.repeat(3) for column in fields))
    board, expected = fit_board(replace(single, count=np.full(votes, 3))), fit_board(repeated)
    assert board.total_votes == 3 * votes
    assert board.upper == pytest.approx(expected.upper)


def test_importing_loads_neither_django_nor_scipy_stats():
    code = "import sys, ratings.stats; print({'django', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
