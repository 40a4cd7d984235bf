"""Making one contestant of two names for the same model."""

from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from arena.contests.models import Answer, Contestant
from arena.errors import UserError
from arena.jobs.models import Job
from arena.scores.models import Link
from votes.models import Battle, Tally, Vote
from votes.tallies import retally


@transaction.atomic
def merge(duplicate: Contestant, kept: Contestant) -> None:
    """`kept` gets all answers and votes. Votes between the two stay on record and stop counting."""
    arena = kept.arena
    if duplicate == kept:
        raise UserError("Choose two different models.")
    if duplicate.endpoint_id:
        raise UserError(f"{duplicate} is connected, so merge the other one into it instead.")
    arena.lock()
    if arena.jobs.filter(state__in=Job.UNFINISHED).exclude(kind=Job.Kind.LIVE).exists():
        raise UserError("A job is running in this arena. Merge once it has finished.")
    between = arena.votes.between(duplicate, kept)
    between.exclude(status=Vote.Status.RETRACTED).update(status=Vote.Status.MERGED)
    ties = arena.votes.filter(source=Vote.Source.IDENTICAL)
    ties.filter(battle__in=between.not_automatic().values("battle")).update(
        status=Vote.Status.MERGED
    )
    for side in ("contestant_a", "contestant_b"):
        arena.votes.filter(**{side: duplicate}).exclude(pk__in=between).update(**{side: kept})
    taken = kept.answers.filter(is_standing=True).values("prompt")
    duplicate.answers.filter(prompt__in=taken).update(is_standing=False)
    Answer.objects.filter(contestant=duplicate).update(contestant=kept)
    _move_battles(duplicate, kept)
    if not Link.objects.filter(contestant=kept).exists():
        Link.objects.filter(contestant=duplicate).update(contestant=kept)
    Tally.objects.filter(Q(low__in=[duplicate, kept]) | Q(high__in=[duplicate, kept])).delete()
    retally(arena.votes.counted().filter(Q(contestant_a=kept) | Q(contestant_b=kept)), +1)

    kept.former_names = sorted({*kept.former_names, *duplicate.former_names, duplicate.name})
    kept.in_use_today |= duplicate.in_use_today
    kept.save(update_fields=["former_names", "in_use_today"])
    duplicate.merged_into, duplicate.name = kept, f"{duplicate.name[:150]} (merged, {duplicate.pk})"
    duplicate.save(update_fields=["merged_into", "name"])
    arena.revise()


def _move_battles(duplicate: Contestant, kept: Contestant) -> None:
    """So that nobody is dealt a pair again under its new name."""
    battles = Battle.objects.filter(Q(low=duplicate) | Q(high=duplicate))
    battles.filter(state=Battle.State.WAITING, votes=None).delete()
    dealt = Battle.objects.filter(voter=OuterRef("voter"), prompt=OuterRef("prompt"))
    for side, rival in (("low", "high"), ("high", "low")):
        moving = Battle.objects.filter(**{side: duplicate})
        # A battle has its two models in order of id, so the rival may change sides.
        below = moving.filter(**{f"{rival}__lt": kept.pk})
        below = below.exclude(Exists(dealt.filter(low=OuterRef(rival), high=kept)))
        below.update(low=F(rival), high=kept)
        above = moving.filter(**{f"{rival}__gt": kept.pk})
        above = above.exclude(Exists(dealt.filter(low=kept, high=OuterRef(rival))))
        above.update(low=kept, high=F(rival))
