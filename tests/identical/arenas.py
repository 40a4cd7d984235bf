"""Arenas in which some models wrote the same text."""

from arena.contests.lifecycle import open_arena
from tests.cast import as_jsonl, load, make_arena
from votes.arrivals import take_in
from votes.models import Vote


def answers(texts, categories=None, start=0):
    """`texts` has a string for each model, whose n-th letter stands for its answer to prompt n."""
    rows = [
        {"prompt": f"Task {start + n}", "model": model, "answer": f"Reply {letter}."}
        | ({"category": categories[n]} if categories else {})
        for model, letters in texts.items()
        for n, letter in enumerate(letters)
    ]
    return {"answers.jsonl": as_jsonl(rows)}


def arena_of(categories=None, name="Support", **texts):
    arena = make_arena(name, models=(), prompts=0)
    load(arena, answers(texts, categories))
    open_arena(arena)
    return arena


def vote_on_all(voter, **data):
    """For the text that sorts first. Returns the battles.

    It is put on each side in turn: by chance, a few votes can all look like a taste for one side.
    """
    battles = []
    while battle := voter.battle():
        choice = "ab"[len(battles) % 2]
        pair = [battle.answer_a, battle.answer_b]
        pair.sort(key=lambda answer: answer.turns, reverse=choice == "b")
        battle.answer_a, battle.answer_b = pair
        battle.save()
        voter.send("cast", battle.pk, htmx=True, choice=choice, **data)
        battles.append(battle)
    take_in(voter.arena.pk)
    return battles


def ties(arena):
    take_in(arena.pk)
    return arena.votes.counted().filter(source=Vote.Source.IDENTICAL)
