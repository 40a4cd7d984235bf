import pytest

from arena.jobs.models import Job
from arena.jobs.running import run_job
from arena.scores import limits
from arena.scores.figures import Figures
from arena.scores.models import Compute, Perplexity
from ratings.benchmarks.fitting import SCALES
from ratings.tasks import fit_stale_scores
from tests.benchmarks.tables import as_file, family_rows, perplexity_rows
from tests.cast import load, make_arena, words
from tests.importing.steps import attempt, export, undo

pytestmark = pytest.mark.django_db

SCORES, COMPUTE = family_rows()
COMPUTE[0] = COMPUTE[0]._replace(distilled=True)
PERPLEXITY = perplexity_rows([row.model for row in COMPUTE], stderr=0.00001, source="=Us")
ROWS = {"perplexity": PERPLEXITY, "compute": COMPUTE}
each_kind = pytest.mark.parametrize("kind", ROWS)


@pytest.fixture(autouse=True)
def _scores(arena):
    load(arena, {"scores.csv": as_file(SCORES)})


def stored(arena, kind):
    return getattr(Figures.of(arena), kind)


@each_kind
def test_the_preview_shows_them_and_the_import_adds_no_contestants(arena, admin, kind):
    files = {"more.csv": as_file(ROWS[kind])}
    text = words(admin.open("preview", admin.preview(files).pk))
    assert f"9 {kind} figures" in text
    assert "Models: Alder 1, Alder 2" in text
    assert not stored(arena, kind)
    assert "of 9 models" in admin.upload(files).report
    assert (stored(arena, kind), arena.contestants.count()) == (ROWS[kind], 3)


@each_kind
def test_a_second_import_adds_nothing_and_keeps_them_when_the_first_is_undone(arena, kind):
    first = load(arena, {"first.csv": as_file(ROWS[kind])})
    second = load(arena, {"second.csv": as_file(ROWS[kind][:4])})
    assert f"These {kind} figures were imported before" in second.report
    assert undo(first) == (
        f"Removed 5 {kind} figures. Left 4 {kind} figures, which another import also supplied."
    )
    assert stored(arena, kind) == ROWS[kind][:4]
    undo(second)
    assert Figures.of(arena) == (SCORES, [], [])


@each_kind
def test_an_import_and_its_undo_each_bring_a_new_fit(arena, admin, kind):
    def results():
        assert SCALES.is_behind(arena)
        fit_stale_scores()
        return any(arena.benchmark_results.values_list("perplexity", "efficiency").get())

    assert not results()
    job = load(arena, {"more.csv": as_file(ROWS[kind])})
    assert results()
    assert f"This removes 9 {kind} figures" in words(admin.open("undo_import", job.pk))
    undo(job)
    assert not results()


@pytest.mark.parametrize(
    ("kind", "changes", "problem"),
    [
        ("perplexity", {"bits_per_byte": 2.5}, "2.5 bits per byte"),
        ("compute", {"training_compute": 5e26}, "given as 5e+26 FLOP"),
        ("compute", {"family": ""}, "in no family"),
        ("compute", {"distilled": False}, "not distilled, but elsewhere as"),
    ],
)
def test_a_contradiction_is_refused_whole(arena, admin, kind, changes, problem):
    first, second, *_ = ROWS[kind]
    load(arena, {"first.csv": as_file([first])})
    job = admin.upload({"second.csv": as_file([second, first._replace(**changes)])})
    assert (job.kind, stored(arena, kind)) == (Job.Kind.PREVIEW, [first])
    assert "second.csv, row 3" in job.report
    assert problem in job.report


def test_two_files_of_one_import_may_not_contradict_each_other(arena):
    other = COMPUTE[0]._replace(training_compute=5e26)
    job = attempt(arena, {"a.csv": as_file(COMPUTE), "b.csv": as_file([other])})
    assert (job.state, stored(arena, "compute")) == (Job.State.FAILED, [])
    assert "b.csv, row 2" in job.report


@each_kind
def test_too_many_are_refused(admin, monkeypatch, kind):
    monkeypatch.setitem(limits.MOST, "models", 9)
    rows = [*ROWS[kind], ROWS[kind][0]._replace(model="Yew")]
    assert "10 models, and the limit is 9" in admin.upload({"more.csv": as_file(rows)}).report


@each_kind
def test_names_that_match_no_score_are_pointed_out_before_and_after(admin, kind):
    files = {"more.csv": as_file([ROWS[kind][0]._replace(model="alder-1"), *ROWS[kind][1:]])}
    remark = '"alder-1". Names must match exactly. The scores have "Alder 1".'
    assert remark in words(admin.open("preview", admin.preview(files).pk))
    assert remark in admin.upload(files).report


def test_scores_of_the_same_import_count_as_matches():
    files = {"a.csv": as_file(PERPLEXITY), "b.csv": as_file(COMPUTE)}
    assert "no benchmark scores yet" in load(make_arena("Legal"), files).report
    report = load(make_arena("Sales"), files | {"c.csv": as_file(SCORES)}).report
    assert "no benchmark scores yet" not in report
    assert "No score matches" not in report


def test_a_protocol_that_no_score_has_is_pointed_out(arena):
    report = load(arena, {"more.csv": as_file(perplexity_rows(protocol="tuned"))}).report
    assert 'have the protocol "tuned", but the scores have no protocol' in report


@each_kind
@pytest.mark.parametrize("file_format", ["csv", "jsonl"])
def test_an_export_imports_again_as_the_same(arena, admin, kind, file_format):
    assert f'value="{kind}"' not in admin.open("import").text
    load(arena, {"more.csv": as_file(ROWS[kind])})
    assert f'value="{kind}"' in admin.open("import").text
    assert b"Alder 1" in b"".join(admin.send("export", what=kind).streaming_content)
    load(copy := make_arena("Legal"), export(arena, kind, file_format))
    assert stored(copy, kind) == ROWS[kind]
    assert "imported before" in load(arena, export(arena, kind, file_format)).report


def test_redaction_reaches_them(arena):
    rows = perplexity_rows(source="Ask someone@example.com")
    attempt(arena, {"more.csv": as_file(rows), "models.csv": as_file(COMPUTE)}, redact=True)
    assert not any("@" in row.source for row in stored(arena, "perplexity"))
    assert (len(stored(arena, "perplexity")), stored(arena, "compute")) == (8, COMPUTE)


def test_they_go_with_their_arena_and_no_other(arena, admin):
    files = {f"{kind}.csv": as_file(rows) for kind, rows in ROWS.items()}
    load(arena, files)
    load(other := make_arena("Legal"), files)
    admin.send("erase_arena", name="Support")
    run_job(Job.objects.get(kind=Job.Kind.ERASURE).pk)
    assert {row.arena for table in (Perplexity, Compute) for row in table.objects.all()} == {other}
