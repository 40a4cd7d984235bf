import tracemalloc

from arena.contests.prompts import add_prompt
from ratings.exports.files import export_file
from tests.cast import add_answer, make_arena
from votes import voted_texts
from votes.models import Vote


def test_an_export_of_votes_holds_few_long_texts_at_a_time(db, monkeypatch):
    arena = make_arena(models=("Alder", "Birch"), prompts=0)
    a, b = arena.contestants.all()
    for number in range(40):
        prompt = add_prompt(arena, [f"Task {number}"])
        for model in (a, b):
            answer = add_answer(model, prompt, "Short")
            model.answers.filter(pk=answer.pk).update(turns=[f"{model}{number} " + "x" * 50_000])
        sides = {"contestant_a": a, "contestant_b": b}
        arena.votes.create(prompt=prompt, source=Vote.Source.IMPORT, outcome="a", **sides)
    at_once = list(export_file(arena, "votes", "jsonl"))
    assert "Alder39 x" in at_once[-1]

    monkeypatch.setattr(voted_texts, "CHARS_AT_A_TIME", 250_000)
    tracemalloc.start()
    for line, expected in zip(export_file(arena, "votes", "jsonl"), at_once, strict=True):
        assert line == expected
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < sum(map(len, at_once)) / 2
