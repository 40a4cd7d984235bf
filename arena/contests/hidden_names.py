"""What masking hides in an arena's answers, summed up for its admins."""

from collections import Counter
from collections.abc import Sequence

from arena.contests.blinding import excerpts, masker_for
from arena.contests.models import Arena, Prompt


def masking_summary(
    arena: Arena, prompts: Sequence[Prompt]
) -> tuple[Counter[str], Counter[Prompt]]:
    """How often each word is masked, and how many are in each prompt's answers.

    The two are kept apart because a word beside its prompt would tell who wrote an answer.
    """
    masker = masker_for(arena)
    words: Counter[str] = Counter()
    places: Counter[Prompt] = Counter()
    for prompt in prompts:
        for answer in prompt.answers.filter(is_standing=True):
            for excerpt in excerpts(masker, answer, prompt):
                words[excerpt.name] += 1
                places[prompt] += 1
    return words, places
