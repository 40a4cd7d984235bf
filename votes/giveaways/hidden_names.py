"""What masking hides in an arena's answers, summed up for its admins."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from arena.contests.blinding import blinding_of, excerpts
from arena.contests.models import Answer, Arena, Prompt
from arena.text.caching import brief_cache
from arena.text.masking import Masker
from votes.shown import copies

ANSWERS_IN_MEMORY = 20


def masking_summary(
    arena: Arena, prompts: Sequence[Prompt]
) -> tuple[Counter[str], Counter[Prompt]]:
    """How often each word is masked, and how many are in each prompt's answers.

    The two are kept apart because a word beside its prompt would tell who wrote an answer.
    """
    blinding = blinding_of(arena)
    # Masking is slow, and most answers of an open arena are known to have nothing to hide.
    without_masks = arena.prepared_answers.filter(
        copies.HAS_NO_MASK,
        answer=OuterRef("pk"),
        code=copies.code_stamp(),
        names=blinding.stamp,
        task=OuterRef("prompt__fingerprint"),
    )
    answers = Answer.objects.filter(~Exists(without_masks), prompt__in=prompts, is_standing=True)
    to_read = answers.order_by("pk").values_list("pk", "fingerprint", "prompt__fingerprint")
    words, places = _masked_in(blinding.masker, tuple(to_read))
    return words, Counter({each: places[each.pk] for each in prompts if each.pk in places})


@brief_cache(megabytes=8)
def _masked_in(
    masker: Masker, answers: tuple[tuple[int, str, str], ...]
) -> tuple[Counter[str], Counter[int]]:
    """Each answer's id comes with its fingerprints, since an id may be used again after an undo."""
    found = Answer.objects.filter(pk__in=[pk for pk, *_ in answers])
    prompts = Prompt.everything.filter(pk__in=found.values("prompt")).in_bulk()
    words: Counter[str] = Counter()
    places: Counter[int] = Counter()
    for answer in found.filter(prompt__in=prompts).iterator(ANSWERS_IN_MEMORY):
        assert answer.prompt_id is not None
        for excerpt in excerpts(masker, answer, prompts[answer.prompt_id]):
            words[excerpt.name] += 1
            places[answer.prompt_id] += 1
    # Not in the order in which they were found, which would pair each word with its prompt.
    return Counter(dict(sorted(words.items()))), places
