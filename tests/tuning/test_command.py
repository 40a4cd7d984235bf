import csv
import json
import subprocess
import sys
from itertools import count

import pytest

from tests.tuning.parrots import RUINOUS_RATE, examples, tune, write_examples

RATES = ["--learning-rate=0.001", "--learning-rate=0.01", "--epochs=3"]


@pytest.fixture
def run(tmp_path, aviary):
    def run(*arguments, rows=None, output="out", **how):
        path = write_examples(tmp_path, rows)
        return tune(path, *RATES, *arguments, "-o", tmp_path / output, **how)

    return run


def results(folder, name="scores.csv"):
    with (folder / "results" / name).open(newline="") as file:
        return {(row["model"], row["protocol"]): row for row in csv.DictReader(file)}


def raising(error, model, step):
    def before_step(name, steps):
        if (name, steps) == (model, step):
            raise error

    return before_step


def test_every_model_gets_the_same_training_and_never_a_held_out_example(run, aviary):
    rows = [row | {"split": "test" if n < 12 else ""} for n, row in enumerate(examples())]
    run("alder", "birch", rows=rows)
    assert aviary.taught["alder"] == aviary.taught["birch"]
    asked = {it.conversation[0].content for _, _, batch in aviary.taught["alder"] for it in batch}
    assert len(asked) == 42
    assert asked.isdisjoint(row["prompt"] for row in rows[:12])


def test_the_best_epoch_is_kept_and_scored_before_and_after(run, tmp_path):
    output = run("alder")
    assert "rate 0.01, epoch 2" in output
    shares, bits = results(tmp_path / "out"), results(tmp_path / "out", "perplexity.csv")
    assert [float(row["score"]) for row in shares.values()] == [0, 1]
    assert [float(row["bits_per_byte"]) for row in bits.values()] == [2.2, 1]
    assert list(shares) == list(bits) == [("alder", "as shipped"), ("alder", "fine-tuned")]
    kept = {path.name for path in (tmp_path / "out/models/alder").iterdir()}
    assert kept == {"adapter", "record.json"}


def test_progress_says_how_long_is_left(run, monkeypatch):
    monkeypatch.setattr("arena.tuning.progress.monotonic", count(step=10).__next__)
    estimate = "alder, training: 1 of 36, about 6 min left, then about 6 min to train the others"
    assert estimate in run("alder", "birch")


@pytest.mark.parametrize(("step", "seconds", "resumed"), [(8, 60, 6), (8, -1, 8), (20, 60, 18)])
def test_an_interrupted_run_resumes_to_the_same_result(
    run, aviary, tmp_path, monkeypatch, step, seconds, resumed
):
    monkeypatch.setattr("arena.tuning.searching.SECONDS_BETWEEN_CHECKPOINTS", seconds)
    run("alder", "birch", output="whole")
    whole, aviary.taught = aviary.taught["birch"], {}
    aviary.before_step = raising(KeyboardInterrupt, "birch", step)
    assert "again to resume" in run("alder", "birch", succeeds=False)
    aviary.taught, aviary.before_step = {}, lambda *_: None
    output = run("alder", "birch")
    assert "alder is already done" in output
    assert "killed" not in output
    assert aviary.taught == {"birch": whole[resumed:]}
    assert results(tmp_path / "out") == results(tmp_path / "whole")


def test_a_model_that_was_being_tuned_when_the_process_was_killed_goes_last(run, aviary, tmp_path):
    record, seen = tmp_path / "out/models/alder/record.json", []

    def note_and_stop(name, steps):
        seen.append(record.read_text())
        raise KeyboardInterrupt

    aviary.before_step = note_and_stop
    run("alder", "birch", succeeds=False)
    record.write_text(seen[0])
    aviary.loaded, aviary.before_step = [], lambda *_: None
    assert "memory ran short" in run("alder", "birch")
    assert aviary.loaded == ["birch", "alder"]


def test_one_models_failure_does_not_lose_the_others(run, aviary, tmp_path):
    aviary.before_step = raising(RuntimeError("it broke"), "alder", 3)
    output = run("missing", "alder", "birch", succeeds=False)
    assert "missing failed. There is no such model." in output
    assert "alder failed. Explained: it broke" in output
    assert {model for model, _ in results(tmp_path / "out")} == {"birch"}
    run("cedar")
    assert {model for model, _ in results(tmp_path / "out")} == {"birch", "cedar"}


def test_a_rate_that_diverges_is_passed_over(run, tmp_path):
    assert "rate 0.01, epoch 2" in run("alder", f"--learning-rate={RUINOUS_RATE}")
    alone = [tmp_path / "intents.csv", "alder", f"--learning-rate={RUINOUS_RATE}"]
    assert "diverged at every" in tune(*alone, "-o", tmp_path / "other", succeeds=False)


def test_an_example_too_long_for_one_model_is_refused_or_left_out_for_all(run, aviary):
    rows = [*examples(), {"prompt": "word " * 30, "answer": "long"}]
    output = run("alder", "short", rows=rows, succeeds=False)
    assert "row 62: the example is too long. It has 31 tokens, and short reads at most 20" in output
    assert aviary.loaded == []
    assert "Skipped 1 bad row" in run("alder", "short", "--skip-bad-rows", rows=rows)
    assert "long" not in {it.answer for _, _, batch in aviary.taught["alder"] for it in batch}


def test_a_folder_holds_one_run(run, tmp_path):
    run("alder")
    assert "holds a run with epochs 3" in run("alder", "--epochs=4", succeeds=False)
    assert "with other examples" in run("alder", rows=examples(70), succeeds=False)
    assert "holds other files" in run("alder", output=".", succeeds=False)
    (tmp_path / "out/models/alder/record.json").write_text("{")
    assert "is damaged" in run("alder", succeeds=False)


def test_two_commands_cannot_share_a_folder(run, aviary):
    refusals = []

    def start_another(name, steps):
        if not refusals:
            refusals.append(run("birch", succeeds=False))

    aviary.before_step = start_another
    run("alder")
    assert "Another `arena tune` is using" in refusals[0]


def test_changed_weights_are_not_resumed(run, aviary):
    aviary.before_step = raising(KeyboardInterrupt, "alder", 8)
    run("alder", succeeds=False)
    aviary.revision = "newer"
    assert "Its weights have changed" in run("alder", succeeds=False)


def test_a_finished_model_whose_weights_changed_is_not_shown_as_done(run, aviary, tmp_path):
    run("alder")
    aviary.revision = "newer"
    output = run("alder", "birch", succeeds=False)
    assert "alder failed. Its weights have changed" in output
    assert not any(line.startswith("alder  ") for line in output.splitlines())
    assert {model for model, _ in results(tmp_path / "out")} == {"birch"}
    aviary.revision = "0123456789"
    assert "alder is already done" in run("alder")


def test_a_folder_is_named_without_its_path(run, tmp_path):
    for place in ("one/ours", "two/ours"):
        (tmp_path / place).mkdir(parents=True)
    run(tmp_path / "one/ours")
    assert {model for model, _ in results(tmp_path / "out")} == {"ours (weights 01234567)"}
    both = [tmp_path / "one/ours", tmp_path / "two/ours"]
    assert "Two models would be named ours" in run(*both, succeeds=False)


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.tuning.learners.find_spec", lambda name: None)
    path = write_examples(tmp_path)
    assert "pip install '.[tune]'" in tune(path, "alder", "-o", tmp_path / "out", succeeds=False)
    assert "48 training, 6 validation and 6 test examples" in tune(path, "--dry-run")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_without_an_arena_it_needs_no_django(tmp_path):
    code = (
        "import json, sys; from arena.cli import main;"
        f"main(['tune', {str(write_examples(tmp_path))!r}, '--dry-run'], standalone_mode=False);"
        "print(json.dumps(list(sys.modules)))"
    )
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert {"django.db", "torch"}.isdisjoint(loaded)
