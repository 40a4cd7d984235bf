from datetime import UTC, datetime

import pytest

from tests.files.helpers import as_csv, read, refusal

MORNING = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


def answers_with(column, cells, separator=","):
    rows = [["Hi", "oak", "x", cell] for cell in cells]
    return as_csv([["prompt", "model", "answer", column], *rows], delimiter=separator)


def votes_at(*cells):
    rows = [["oak", "elm", "tie", cell] for cell in cells]
    return as_csv([["model_a", "model_b", "winner", "time"], *rows])


@pytest.mark.parametrize(
    ("column", "separator", "cells", "numbers"),
    [
        ("cost", ",", ["$0.25", ".5", "2e-05", "n/a", ""], [0.25, 0.5, 0.00002, None, None]),
        ("cost", ",", ["1.234"], [1.234]),
        ("cost", ";", ["0,002", "1,234", "1.234"], [0.002, 1.234, 1234]),
        ("latency_ms", ",", ["1,234.5", "1,234", "80 ms"], [1234.5, 1234, 80]),
        ("latency_ms", ";", ["1\xa0234,5", "1.234,5"], [1234.5, 1234.5]),
        ("input_tokens", ",", ["1,000", "12", "0"], [1000, 12, 0]),
        ("input_tokens", ",", ["12.0"], [12]),
        ("input_tokens", ",", ["5.020E+03"], [5020]),
        ("input_tokens", ";", ["5,020E+03"], [5020]),
        ("input_tokens", ";", ["1.200"], [1200]),
    ],
)
def test_numbers_are_read_as_their_column_writes_them(column, separator, cells, numbers):
    reading = read(answers_with(column, cells, separator))
    assert [getattr(answer, column) for answer in reading.answers] == numbers


@pytest.mark.parametrize(
    ("column", "separator", "cell", "expected"),
    [
        ("cost", ",", "1,234", "Write 1234, or 1.2340"),
        ("cost", ";", "1.234", "thousands or decimals"),
        ("cost", ",", "-1", "zero or more"),
        ("cost", ",", "inf", "Give a number"),
        ("cost", ",", "1e999", "no larger than"),
        ("latency_ms", ",", "2 s", "Give a number"),
        ("input_tokens", ",", "1.5", "whole number"),
        ("input_tokens", ",", "2.000", "thousands or decimals"),
    ],
)
def test_a_doubtful_number_is_refused(column, separator, cell, expected):
    message = refusal(answers_with(column, [cell], separator))
    assert message.startswith(f'file.csv, row 2: {column} is "{cell}".')
    assert expected in message


@pytest.mark.parametrize(
    "cell",
    [
        "2026-03-14T09:30:00Z",
        "2026-03-14 09:30",
        "2026-03-14T15:00:00.000+05:30",
        "2026-03-14 10:30:00+01",
        "2026-03-14 04:30:00 -0500",
        "2026-03-14 09:30:00 UTC",
        "2026/03/14 10:30:00 am GMT+1",
        "20260314T093000Z",
        "14/03/2026 09:30",
        "3/14/26 9:30 AM",
        "14.03.2026, 09:30:00",
        "14-Mar-26 09:30",
        "March 14th, 2026 at 9:30am",
        "Sat, 14 Mar 2026 09:30:00 GMT",
        "1773480600",
        "1773480600.0",
        "1773480600000",
        "46095.3958333333",
    ],
)
def test_the_usual_spellings_of_a_time_agree(cell):
    (vote,) = read(votes_at(cell)).votes
    assert (vote.time, vote.time.tzinfo) == (MORNING, UTC)


def test_noon_and_midnight_are_told_apart():
    reading = read(votes_at("3/14/2026 12:05 AM", "3/14/2026 12:05 PM", "3/14/2026 1:05 PM"))
    assert [vote.time.hour for vote in reading.votes] == [0, 12, 13]


@pytest.mark.parametrize(
    ("cells", "month"),
    [
        (["03/04/2026", "25/04/2026"], 4),
        (["03/04/2026", "04/25/2026"], 3),
        (["03.04.2026"], 4),
        (["05/05/2026"], 5),
    ],
)
def test_the_column_tells_whether_the_day_comes_first(cells, month):
    assert read(votes_at(*cells)).votes[0].time.month == month


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["03/04/2026"], "whether the day or the month comes first"),
        (["25/04/2026", "04/25/2026"], "the day first and others the month"),
        (["31/02/2026"], "Write it like"),
        (["2026-03-14 09:30 CST"], "Write it like"),
        (["09:30"], "Write it like"),
        (["12.5"], "Write it like"),
        (["0001-01-01T00:00+05:00"], "Write it like"),
    ],
)
def test_a_doubtful_time_is_refused(cells, expected):
    assert expected in refusal(votes_at(*cells))
