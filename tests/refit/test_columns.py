"""Columns that share a word on their way out of the database come back as they were stored."""

import pytest
from django.db.models import F

from arena.contests.models import Answer, Prompt
from ratings.refit import columns
from ratings.refit.columns import Bounded, integer_columns
from tests.cast import make_arena

pytestmark = pytest.mark.django_db

COUNTS = ["length", "headings", "list_items", "bold"]
LARGEST = 2**31 - 1


def read():
    bounded = (Bounded(F(name), LARGEST) for name in COUNTS)
    arrays = integer_columns(Answer.objects.all(), "id", "contestant", "prompt", *bounded, -F("id"))
    return sorted(zip(*(array.tolist() for array in arrays), strict=True))


def stored():
    rows = Answer.objects.order_by("pk").values_list("id", "contestant", "prompt", *COUNTS)
    return [(*(value or 0 for value in row), -row[0]) for row in rows]


def add_answer(arena, pk, **fields):
    prompt = Prompt.objects.create(pk=pk % 2**32, arena=arena)  # `answers_shuffled` multiplies it
    answer = Answer.measured(["Text"], pk=pk, contestant=arena.contestants.last(), prompt=prompt)
    answer.save()
    Answer.objects.filter(pk=pk).update(**fields)


def test_no_rows_are_empty_columns():
    assert read() == []


@pytest.mark.parametrize("pk", [2**20 - 1, 2**20, 2**40, 2**63 - 1])
def test_the_largest_values_and_empty_keys_survive(pk):
    arena = make_arena()
    add_answer(arena, pk, **dict.fromkeys(COUNTS, LARGEST))
    add_answer(arena, pk - 1, prompt=None, headings=LARGEST)
    assert read() == stored()


def test_ids_that_outgrow_their_room_during_the_reading_are_read_again(monkeypatch):
    arena, really_read = make_arena(), columns._read

    def read_after_an_import(*arguments):
        monkeypatch.setattr(columns, "_read", really_read)
        add_answer(arena, 2**30, bold=1)
        return really_read(*arguments)

    monkeypatch.setattr(columns, "_read", read_after_an_import)
    assert read() == stored()
