from itertools import combinations

from arena.contests.models import Role
from tests.cast import make_arena, person
from votes.merging.combining import merge
from votes.models import Battle


def test_battles_move_to_the_kept_model_unless_the_voter_has_had_that_pair(db):
    arena = make_arena(models="ABCDE", prompts=2)
    models = list(arena.contestants.order_by("pk"))
    first, second = (person(name, arena, Role.VOTER).user for name in ("first", "second"))
    prompt, other_prompt = arena.prompts.all()

    def deal(voter, prompt, pairs):
        for low, high in pairs:
            a, b = (each.answers.get(prompt=prompt) for each in (low, high))
            sides = {"low": low, "high": high, "answer_a": a, "answer_b": b}
            arena.battles.create(voter=voter, prompt=prompt, state=Battle.State.SKIPPED, **sides)

    def dealt(voter, prompt):
        names = {each.pk: letter for each, letter in zip(models, "ABCDE", strict=True)}
        pairs = arena.battles.filter(voter=voter, prompt=prompt).values_list("low", "high")
        return sorted(names[low] + names[high] for low, high in pairs)

    every_pair = list(combinations(models, 2))
    deal(first, prompt, every_pair)
    before = dealt(first, prompt)
    deal(first, other_prompt, [pair for pair in every_pair if models[1] in pair])
    deal(second, prompt, [pair for pair in every_pair if models[3] in pair][:1])
    merge(models[1], models[3])
    assert dealt(first, prompt) == before
    assert dealt(first, other_prompt) == ["AD", "BD", "CD", "DE"]

    merge(models[3], models[2])
    assert dealt(second, prompt) == ["AC"]
    assert dealt(first, other_prompt) == ["AC", "BC", "CD", "CE"]
