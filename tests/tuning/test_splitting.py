import random

import pytest

from arena.errors import UserError
from arena.files.examples import Example, Split
from arena.text.prompt_context import Context
from arena.tuning.splitting import split_examples


def plain(count, split=Split.TRAIN, word="task"):
    return [Example(n, f"{word} {n}", f"{word}{n}", split=split) for n in range(count)]


def answers(sets):
    return [{it.answer for it in lessons} for lessons in (sets.train, sets.validation, sets.test)]


def test_a_tenth_each_is_held_out_whatever_the_order_of_the_rows():
    sets = split_examples(plain(200), {})
    assert list(map(len, answers(sets))) == [160, 20, 20]
    assert split_examples(plain(200)[::-1], {}) == sets


@pytest.mark.parametrize("seed", range(20))
def test_duplicates_and_families_stay_together_also_through_each_other(seed):
    chance, examples = random.Random(seed), []
    for group in range(30):
        first, second = f"Where is parcel {chance.random()}?", f"Other words {chance.random()}"
        examples += [
            Example(0, first, str(group)),
            Example(0, f" {first.upper()[:-1]} !", str(group), family=f"f{group}"),
            Example(0, second, str(group), family=f"F{group}"),
            Example(0, second, str(group), Context(instructions="Be brief.")),
        ]
    sets = split_examples(examples, {})
    train, validation, test = answers(sets)
    assert len(train) + len(validation) + len(test) == 30
    assert len(set(sets.test_groups)) == len(test) == 3


def test_one_question_about_other_texts_is_no_duplicate():
    examples = [Example(n, "Sum it up.", str(n), Context(reference=f"Text {n}")) for n in range(50)]
    assert len(split_examples(examples, {}).test) == 5


def test_a_large_family_is_trained_on():
    large = [it._replace(family="large") for it in plain(70, word="kin")]
    assert {it.answer for it in large} <= answers(split_examples(large + plain(30), {}))[0]


def test_the_files_split_holds_and_a_missing_set_comes_from_training():
    sets = split_examples(plain(50) + plain(50, Split.TEST, "exam"), {})
    assert answers(sets)[2] == {f"exam{n}" for n in range(50)}
    assert (len(sets.train), len(sets.validation)) == (40, 10)


def test_a_test_prompt_is_not_trained_on_even_if_the_file_says_so():
    leaks = [Example(0, "EXAM 1?", "leak"), Example(0, "exam 2", "leak", split=Split.VALIDATION)]
    sets = split_examples(plain(50) + plain(5, Split.TEST, "exam") + leaks, {})
    assert "leak" not in set().union(*answers(sets))
    assert sets.notes == ["Left out 2 examples whose prompt is also in the test or validation set."]


def test_a_family_that_the_file_splits_is_pointed_out():
    tested = [it._replace(family="kin") for it in plain(1, Split.TEST, "exam")]
    others = plain(2, Split.TEST, "quiz") + plain(2, Split.VALIDATION, "trial")
    sets = split_examples([Example(0, "Hello", "a", family="kin"), *tested, *others], {})
    assert "1 training example in the family of a test example" in sets.notes[0]


@pytest.mark.parametrize("examples", [[], plain(3), [it._replace(family="a") for it in plain(99)]])
def test_too_few_groups_are_refused(examples):
    with pytest.raises(UserError, match="Too few examples"):
        split_examples(examples, {})
