"""A part that is on call runs only when a message waits for it."""

import sys

import pytest

from arena.runtime import supervisor


@pytest.fixture
def child(tmp_path, monkeypatch):
    """It ends at once, with the status that is its argument."""
    program = "import sys; sys.exit(int(sys.argv[-1]))"
    monkeypatch.setattr(supervisor, "RUN_MODULE", [sys.executable, "-S", "-c", program])
    monkeypatch.setattr(supervisor, "MIN_SECONDS_BETWEEN_STARTS", 0)
    child = supervisor.Child(supervisor.Part("worker", ["0"], called_by=str(tmp_path)))
    yield child
    child.kill()


def call(child, folder):
    (folder / "1.message").touch()
    child.tend()
    (folder / "1.message").unlink()
    child.process.wait()
    child.tend()


def test_it_comes_for_each_whole_message_and_leaves_quietly(child, tmp_path, capfd):
    (tmp_path / "1.draft").touch()
    for _ in range(2):
        child.tend()
        assert child.process is None
        call(child, tmp_path)
    assert capfd.readouterr().err == ""


def test_one_that_crashes_is_started_again(child, tmp_path, capfd):
    child.part = child.part._replace(arguments=["1"])
    call(child, tmp_path)
    assert child.process is not None
    assert "The worker stopped" in capfd.readouterr().err
