"""The prompts with pictures that are missing from the rating of a model that takes none."""

from ratings.refit.boards import Boards
from ratings.refit.stored_votes import StoredVotes


def add_models_without_pictures(boards: Boards, stored: StoredVotes, *, is_slice: bool) -> None:
    """A prompt counts if it has votes here or, on the whole board, is waiting for some."""
    rated = {row["model"] for row in boards.controlled["models"]}
    seats = {
        each.name: seat
        for seat, each in enumerate(stored.contestants)
        if not each.takes_pictures and each.name in rated
    }
    if not seats:
        return
    with_pictures = set(stored.arena.prompts.filter(has_pictures=True).values_list("pk", flat=True))
    prompts = set(stored.voted_on())
    if not is_slice:
        prompts.update(index for index, each in enumerate(stored.prompts) if each.counts_as_in_use)
    if not (prompts := {index for index in prompts if stored.prompts[index].pk in with_pictures}):
        return
    votes, left_out = stored.evidence.comparisons, {}
    for name, seat in sorted(seats.items()):
        if missed := prompts.difference(stored.voted_on((votes.a == seat) | (votes.b == seat))):
            left_out[name] = len(missed)
    if left_out:
        boards.controlled["without_pictures"] = boards.raw["without_pictures"] = left_out
