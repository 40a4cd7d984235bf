import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from arena.text.caching import MEGABYTE, brief_cache


def counted_cache():
    work = Mock(side_effect=lambda letter, times: letter * times)
    return work, brief_cache(megabytes=1)(work)


@pytest.mark.parametrize(("length", "texts"), [(10, 6000), (100_000, 50)])
@pytest.mark.parametrize("letter", ["a", "😀"])
def test_a_cache_stays_within_its_size_whatever_the_texts_are(letter, length, texts):
    cached = brief_cache(megabytes=1)(lambda turns: [turn + "." for turn in turns])
    tracemalloc.start()
    for number in range(texts):
        cached((f"{number}{letter * length}",))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.5 * MEGABYTE < held < 1.1 * MEGABYTE


def test_what_was_used_longest_ago_makes_room():
    work, cached = counted_cache()
    for letter in "abacab":
        cached(letter, times=400_000)
    assert [call.args[0] for call in work.call_args_list] == list("abcb")


def test_a_text_too_long_to_keep_pushes_nothing_out():
    work, cached = counted_cache()
    for times in (5, MEGABYTE, 5):
        assert cached("a", times) == "a" * times
    assert work.call_count == 2


def test_threads_that_share_a_cache_leave_all_its_room_usable():
    work, cached = counted_cache()
    letters = "aabbccdd" * 50
    with ThreadPoolExecutor(8) as pool:
        firsts = pool.map(lambda letter: cached(letter, 400_000)[0], letters)
    assert "".join(firsts) == letters
    work.reset_mock()
    for letter in "xyxy":
        cached(letter, 400_000)
    assert work.call_count == 2
