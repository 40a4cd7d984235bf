from dataclasses import replace

import numpy as np
import pytest

from ratings.stats.design import Design
from ratings.stats.fitting import derivatives
from tests.stats.arenas import simulated


@pytest.mark.parametrize("position", [None, np.arange(1000) % 3 > 0], ids=["plain", "position"])
def test_collapsed_votes_have_the_same_likelihood(position):
    rng = np.random.default_rng(0)
    votes = replace(simulated(tie_rate=0.3), position=position, count=rng.integers(1, 5, 1000))
    design = Design.of(votes)
    collapsed, parameters = design.collapsed(), rng.normal(size=design.p)
    assert len(collapsed) <= 2 * 6 * 5
    for ours, whole in zip(*(derivatives(d, parameters) for d in (collapsed, design)), strict=True):
        assert ours == pytest.approx(whole)


def test_votes_with_a_style_are_not_collapsed():
    assert len(Design.of(simulated(verbosity=np.arange(1, 7))).collapsed()) == 1000
