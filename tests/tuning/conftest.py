from importlib.util import find_spec

import pytest

from tests.tuning.parrots import Aviary

# `make test-tune` runs these, and fails if it finds none.
collect_ignore = [] if find_spec("torch") else ["with_torch"]


@pytest.fixture
def aviary(monkeypatch):
    aviary = Aviary()
    monkeypatch.setattr("arena.tuning.learners.load_library", aviary.library)
    return aviary
