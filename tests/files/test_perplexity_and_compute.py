import pytest

from arena.files.previewing import preview
from arena.files.reading import first_release_digest
from arena.files.rows import ComputeRow, Kind, PerplexityRow
from tests.files.helpers import as_json_lines, as_parquet, as_workbook, read, refusal

PERPLEXITY = "model,corpus,bits_per_byte\n"
COMPUTE = "model,training_compute,family,distilled\n"


def test_perplexity_is_read_with_every_column():
    reading = read(
        "Results of March\n\nModel;Corpus;Bits per byte;stderr;source;protocol;version\n"
        "oak;News;0,815;0,01;Us;fine-tuned;2\nelm;News;1,234;;;;\nfir;News;n/a;;;;\n"
    )
    assert reading.kind is Kind.PERPLEXITY
    assert reading.perplexity == [
        PerplexityRow(4, "oak (2)", "News", 0.815, 0.01, "Us", "fine-tuned"),
        PerplexityRow(5, "elm", "News", 1.234),
    ]
    assert "Skipped 1 row with no bits_per_byte." in reading.notes


@pytest.mark.parametrize(
    "written", ["3.8e25", "3.8E+25", '"3,8E+25"', '"3,800E+25"', "38" + "0" * 24, " 38e24 "]
)
def test_compute_is_read_however_it_is_written(written):
    reading = read(f"{COMPUTE}oak,{written},Oaks,Yes\n")
    assert (reading.kind, reading.compute) == (
        Kind.COMPUTE,
        [ComputeRow(2, "oak", 3.8e25, "Oaks", True)],
    )


def test_every_format_gives_the_same_digest():
    record = {"model": "oak", "training_compute": 3.8e25, "family": None, "distilled": False}
    readings = [
        read(f"{COMPUTE}oak,3.8e25,n/a,n/a\n"),
        read("model;Training compute\noak;3,8E+25\n"),
        read(as_json_lines(record), "file.jsonl"),
        read(as_parquet(record), "file.parquet"),
        read(as_workbook(Models=[list(record), list(record.values())]), "file.xlsx"),
    ]
    assert len({reading.digest for reading in readings}) == 1


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        *((f"{COMPUTE}oak,{it},,\n", "like 3.8e25") for it in ("25.6", "0", "-1e25", "1e999", "?")),
        (f"{COMPUTE}oak,1e25,,maybe\n", "Use yes or no"),
        (f"{COMPUTE}oak,1e25,,\noak,2e25,,\n", 'row 3: "oak" has other values in row 2'),
        (f"{COMPUTE}oak,,,\n", "Skipped 1 row with no training_compute"),
        (f"{PERPLEXITY}oak,News,-0.8\n", "zero or more"),
        (f"{PERPLEXITY}oak,,0.8\n", "corpus is empty"),
        ("model,corpus,Corpus,bits_per_byte\noak,a,b,1\n", "two columns are named corpus"),
        ("model,benchmark,bpb\noak,News,0.8\n", 'If "benchmark" means corpus'),
        ("model,corpus,perplexity\noak,News,12\n", "figures per token do not compare"),
        ("Model,Training compute (FLOP)\noak,1e25\n", "means training_compute"),
        ("name,training_compute\noak,1e25\n", "training compute, but it lacks model"),
        ("model,response,training_compute\noak,Hi,1e25\n", 'If "response" means answer'),
        ("model,benchmark,accuracy,distilled\noak,Exam,1,no\n", 'If "accuracy" means score'),
    ],
)
def test_a_refusal_says_what_to_do(content, problem):
    assert problem in refusal(content)


def test_other_headings_are_suggested_and_can_be_mapped():
    content = b"model,dataset,bpb\noak,News,0.8\n"
    columns = preview("file.csv", content).tables[0].unknown
    mapping = {column.suggestion: column.heading for column in columns}
    assert read(content, mapping=mapping).perplexity == [PerplexityRow(2, "oak", "News", 0.8)]


@pytest.mark.parametrize(
    "content",
    [
        "prompt,family\nHi,greetings\n",
        "prompt,model,answer,family\nHi,oak,Hello,greetings\n",
        "model_a,model_b,winner\noak,elm,a\n",
        "model,benchmark,score\noak,Exam,0.5\n",
    ],
)
def test_other_kinds_ignore_these_columns(content):
    header, row = content.splitlines()
    more = f"{header},corpus,bits_per_byte,training_compute,distilled\n{row},7,0.8,9,1\n"
    plain, reading = read(content), read(more)
    assert (reading.digest, reading.perplexity, reading.compute) == (plain.digest, [], [])
    digests = {first_release_digest("file.csv", it.encode(), {}) for it in (content, more)}
    assert len(digests) == 1


def test_distilled_may_still_head_a_models_answers():
    answers = read("prompt,Original,Distilled\nHi,Hello there,Hey you\n").answers
    assert [answer.model for answer in answers] == ["Original", "Distilled"]


def test_a_workbook_may_hold_all_three():
    book = as_workbook(
        Models=[["model", "training_compute"], ["oak", 1e25]],
        Bits=[["model", "corpus", "bits_per_byte"], ["oak", "News", 0.8]],
        Scores=[["model", "benchmark", "score"], ["oak", "Exam", 0.5]],
    )
    seen = preview("book.xlsx", book)
    assert (seen.kind, seen.models) == (Kind.SCORES, [])
    assert seen.counts == {Kind.SCORES: 1, Kind.PERPLEXITY: 1, Kind.COMPUTE: 1}
