from functools import partialmethod

import pytest

from arena.files.reading import read_path
from ratings.stats.benchmarks.residuals import Residuals
from tests.voting.conftest import screen_of

__all__ = ["screen_of"]


@pytest.fixture(autouse=True)
def _few_replicates(monkeypatch):
    """The usual 200 refits would be most of the time that these tests take."""
    monkeypatch.setattr(Residuals, "replicates", partialmethod(Residuals.replicates, count=20))


@pytest.fixture(scope="session")
def epoch(reference_data):
    return read_path(reference_data / "epoch" / "scores.csv").scores
