"""The page of hidden names is the same with prepared copies as without."""

from unittest.mock import Mock

from arena.contests.prompts import add_prompt
from arena.text.caching import empty_all
from tests.cast import add_answer, change, words
from votes.giveaways import hidden_names
from votes.shown.preparing import prepare_answers


def test_only_answers_that_may_have_a_mask_are_read(arena, admin, monkeypatch):
    prompt = add_prompt(arena, ["Introduce yourself."])
    texts = ["I am ChatGPT.", "I am Claude.\ufdd3", "Ask HelpMate."]
    for model, text in zip(arena.contestants.all(), texts, strict=True):
        add_answer(model, prompt, text)
    unprepared = words(admin.open("masked_names"))
    assert "ChatGPT 1 time Claude 1 time" in unprepared
    prepare_answers(arena)
    empty_all()
    monkeypatch.setattr(hidden_names, "excerpts", reading := Mock(wraps=hidden_names.excerpts))
    for _ in range(2):
        assert words(admin.open("masked_names")) == unprepared
    assert reading.call_count == 2

    change(arena, aliases="HelpMate")
    assert "HelpMate 1 time" in words(admin.open("masked_names"))
