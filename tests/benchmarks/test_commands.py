import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from arena.cli import main
from testbed.reference_data import PERPLEXITY_TAU
from tests.benchmarks.tables import TESTS, TREES, as_file, family_rows, perplexity_rows, score_rows


@pytest.fixture
def path(tmp_path):
    (tmp_path / "scores.csv").write_text(as_file(score_rows()))
    return tmp_path / "scores.csv"


def run(*arguments):
    return CliRunner().invoke(main, ["benchmarks", *map(str, arguments)])


def printed(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def test_stitch_gives_models_and_benchmarks_on_the_anchors_scale(path):
    scale = printed("stitch", path, "--anchor", "logic")
    assert [each["model"] for each in scale["models"]] == list(TREES)
    found = {each["benchmark"]: (each["difficulty"], each["slope"]) for each in scale["benchmarks"]}
    assert found["Logic"] == (0, 1)
    assert found["Coding"][0] == pytest.approx(TESTS["Coding"], abs=0.1)


def test_tables_are_the_default_and_django_is_never_loaded(path):
    script = (
        "import sys; from arena.cli import main\n"
        "for name in ('stitch', 'agree'):\n"
        "    main(['benchmarks', name, sys.argv[1]], standalone_mode=False)\n"
        "import ratings.benchmarks.efficiency\n"
        "assert 'django' not in sys.modules"
    )
    done = subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for text in ("Alder leads", "Spelling (saturated)", "Mean Kendall's tau"):
        assert text in done.stdout


def test_protocols_are_never_pooled(path):
    path.write_text(as_file(score_rows(protocol="raw") + score_rows(TREES[::-1], protocol="tuned")))
    assert 'Choose one with --protocol: "raw" or "tuned"' in run("stitch", path).stderr
    assert printed("stitch", path, "--protocol", "tuned")["models"][0]["model"] == TREES[-1]
    found = printed("agree", path)
    assert (found["protocol"], found["mean_tau"]) == ("raw", 1)
    assert [each["protocol"] for each in found["other_protocols"]] == ["tuned"]


def test_two_files_stand_side_by_side_under_their_names(path):
    (other := path.with_name("tuned.csv")).write_text(path.read_text())
    assert ["scores", "tuned"] in map(str.split, run("agree", path, other).stdout.splitlines())


@pytest.mark.parametrize(
    ("content", "options", "problem"),
    [
        (as_file(score_rows()), ["--anchor", "Logik"], 'no "Logik". It has "Logic"'),
        (as_file(score_rows()) + "Yew,Own,0.5,,,,,\n", ["--anchor", "Own"], "another anchor"),
        ("model,benchmark,score\noak,Exam,0.5\n", [], "needs scores on four benchmarks"),
        ("prompt\nHi\n", [], "holds prompts, not benchmark scores"),
    ],
    ids=["misspelt anchor", "unplaced anchor", "too few", "prompts"],
)
def test_a_refusal_says_what_to_do(path, content, options, problem):
    path.write_text(content)
    result = run("stitch", path, *options)
    assert (result.exit_code, problem in result.stderr) == (1, True)


def beside(path, name, rows):
    (other := path.with_name(name)).write_text(as_file(rows))
    return other


def test_the_reference_perplexity_is_reproduced_for_each_file_and_for_both(reference_data):
    folder = reference_data / "train-before-test"
    paths = [folder / f"{name}.csv" for name in PERPLEXITY_TAU]
    option = ("--perplexity", folder / "perplexity.csv")
    both = printed("agree", *paths, *option)
    singly = [printed("agree", each, *option) for each in paths]
    for found in (singly, [both, *both["other_protocols"]]):
        assert [round(it["perplexity_tau"], 3) for it in found] == list(PERPLEXITY_TAU.values())


def test_perplexity_only_adds_keys(path):
    plain = printed("agree", path)
    found = printed("agree", path, "--perplexity", beside(path, "bits.csv", perplexity_rows()))
    assert found.pop("perplexity_tau") == found.pop("perplexity")["mean_tau"] == 1
    assert found == plain


@pytest.mark.parametrize(
    ("of_scores", "agreeing", "opposed", "note"),
    [
        ("raw", "raw", "scores", ""),
        ("", "scores", "tuned", ""),
        ("", "", "tuned", ""),
        ("", "tuned", None, 'both were taken as "tuned"'),
        ("raw", "", None, 'both were taken as "raw"'),
    ],
)
def test_perplexity_is_of_the_scores_own_protocol(path, of_scores, agreeing, opposed, note):
    path.write_text(as_file(score_rows(protocol=of_scores)))
    rows = perplexity_rows(protocol=agreeing)
    rows += perplexity_rows(TREES[::-1], ["Other"], protocol=opposed) if opposed else []
    result = run("agree", path, "--perplexity", beside(path, "bits.csv", rows))
    assert "The mean tau with the benchmarks is 1.00" in result.stdout
    assert note in result.stderr


def test_a_protocol_that_cannot_be_matched_is_named(path):
    bits = beside(path, "bits.csv", perplexity_rows(protocol="a") + perplexity_rows(protocol="b"))
    result = run("agree", path, "--perplexity", bits)
    assert result.exit_code == 1
    assert '"a" and the protocol "b", but the scores have no protocol' in result.stderr
    path.write_text(as_file(score_rows(protocol="a") + score_rows(protocol="c")))
    result = run("agree", path, "--perplexity", bits, "--format", "json")
    assert json.loads(result.stdout)["other_protocols"][0]["perplexity_tau"] is None
    assert 'but the scores have the protocol "c"' in result.stderr


def test_efficiency_is_printed_and_one_map_serves_both_files(path):
    scores, compute = family_rows()
    path.write_text(as_file(scores))
    models = beside(path, "models.csv", [*compute, compute[0]._replace(model="alder-1")])
    models.write_text(models.read_text().replace("training_compute", "Spent"))
    command = ("efficiency", path, "--models", models, "--map", "training_compute=Spent")
    found = printed(*command, "--anchor", "Logic")
    assert found["lower"] < found["times_per_year"] == pytest.approx(4, rel=0.02)
    result = run(*command)
    assert "takes 4.0 times less compute each year" in result.stdout
    assert 'No score matches 1 model with training compute: "alder-1"' in result.stderr
    assert "No column is named" not in result.stderr


def test_every_perplexity_file_counts_and_the_corpora_are_compared(path):
    path.write_text(as_file(score_rows(protocol="raw")))
    files = {
        "news.csv": perplexity_rows(protocol="raw"),
        "code.csv": perplexity_rows(TREES[::-1], ["Code"], protocol="raw"),
        "unused.csv": perplexity_rows(protocol="tuned"),
    }
    options = [f"--perplexity={beside(path, name, rows)}" for name, rows in files.items()]
    assert printed("agree", path, *options)["perplexity_tau"] == 0
    result = run("agree", path, *options)
    assert "Mean tau by bits per byte -1.000" in " ".join(result.stdout.split())
    assert 'unused.csv: The perplexity figures have the protocol "tuned"' in result.stderr
    assert "with each other" not in run("agree", path, options[0]).stdout


def test_every_models_file_counts(path):
    scores, compute = family_rows()
    path.write_text(as_file(scores))
    files = {"a.csv": compute[:5], "b.csv": compute[4:], "all.csv": compute}
    *parts, whole = (f"--models={beside(path, name, rows)}" for name, rows in files.items())
    assert printed("efficiency", path, *parts) == printed("efficiency", path, whole)


def test_efficiency_says_what_is_missing(path):
    scores, compute = family_rows()
    path.write_text(as_file(scores))
    result = run("efficiency", path, "--models", beside(path, "models.csv", compute[:5]))
    assert (result.exit_code, '"Birch" has 2 such models' in result.stderr) == (1, True)
    assert "holds scores, not training compute" in run("efficiency", path, "--models", path).stderr
