from itertools import combinations

import pytest

from arena.files.reading import read_path
from testbed.installation import Installation
from tests.benchmarks.tables import TREES, as_file, family_rows, perplexity_rows, score_rows
from tests.whole.browser import press, see, sign_up
from tests.whole.inspector import Inspector

pytestmark = pytest.mark.slow

PREFERRED = ["gpt-4-0613", "claude-2.1", "Yi-34B-Chat", "gemma-7b", "falcon-7b", "dolly-v2-12b"]


def test_an_admin_sets_179_models_beside_the_arena(installation, reference_data, window):
    counts = "".join(f"{better},{worse},8,2\n" for better, worse in combinations(PREFERRED, 2))
    votes = installation.write("votes.csv", f"model_a,model_b,wins_a,wins_b\n{counts}")
    epoch = reference_data / "epoch"
    installation.run("import", "Chat", votes, epoch / "scores.csv", epoch / "models.csv")
    inspector = Inspector("benchmarks", thorough=False)
    with installation.serving() as server:
        page = sign_up(window(), server.link("first admin"), "admin")
        press(page, "Chat")
        press(page, "Results")
        page.get_by_role("link", name="Public benchmarks").click()
        see(page, "179 models on 38 benchmarks")
        inspector.look(page, "scale")
        inspector.follow(page, "Each benchmark", "GPQA diamond", "Trend")
        see(page, "times less compute each year")
        inspector.follow(page, "Do they agree?", "Against our arena", "Link models")
        press(page, "Confirm these links")
        press(page, "See the comparison")
        see(page, "Among 6 models")
        inspector.look(page, "linked")
    assert inspector.faults == []


def test_models_are_compared_before_and_after_tuning(installation, window):
    models, tasks = [f"{tree}/{tree}-135M-Instruct" for tree in TREES[:3]], ["Banking", "Travel"]
    scores, bits = [], []
    for protocol, order, hard in (("as shipped", models[::-1], 2), ("fine-tuned", models, -1)):
        scores += score_rows(order, dict.fromkeys(tasks, hard), protocol=protocol, stderr=0.02)
        bits += perplexity_rows(models, tasks, protocol=protocol, stderr=0.01)
    files = {"scores.csv": as_file(scores), "perplexity.csv": as_file(bits)}
    installation.run("import", "Chat", *(installation.write(*file) for file in files.items()))
    inspector = Inspector("tuned")
    with installation.serving() as server:
        page = sign_up(window(), server.link("first admin"), "admin")
        press(page, "Chat")
        press(page, "Results")
        page.get_by_role("link", name="Public benchmarks").click()
        press(page, "Do they agree?")
        see(page, "Each model, under both protocols")
        inspector.look(page, "agreement")
    assert inspector.faults == []


def test_perplexity_and_compute_come_back_from_a_backup(installation, tmp_path):
    tables = {"perplexity": as_file(perplexity_rows()), "compute": as_file(family_rows()[1])}
    paths = [installation.write(f"{kind}.csv", table) for kind, table in tables.items()]
    installation.run("import", "Chat", *paths)
    installation.run("backup", backup := tmp_path / "backup.zip")
    restored = Installation(tmp_path / "restored")
    restored.run("restore", backup)
    for path in paths:
        restored.run("export", "Chat", "--what", path.stem, "-o", again := tmp_path / "again.csv")
        assert read_path(again).figures == read_path(path).figures
