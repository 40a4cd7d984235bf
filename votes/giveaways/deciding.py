"""What an admin can do about an answer that may give its author away."""

from django.db import transaction
from django.utils import timezone

from arena.accounts import audit
from arena.contests.blinding import MAX_ALIASES_CHARS, check_alias, masker_for
from arena.contests.models import Answer, AnswerReview, Arena
from arena.contests.prompts import opening_words
from arena.errors import UserError
from votes.giveaways.listing import as_giveaway


@transaction.atomic
def decide(arena: Arena, answer: Answer, *, withhold: bool) -> None:
    assert answer.prompt is not None
    AnswerReview.objects.update_or_create(
        answer=answer, defaults={"is_withheld": withhold, "reviewed_at": timezone.now()}
    )
    done = "Withheld an answer" if withhold else "Let voters see an answer"
    audit.note(arena, f"{done} to {opening_words(answer.prompt)}.")
    arena.revise()


@transaction.atomic
def hide_name(arena: Arena, answer: Answer, name: str) -> None:
    """Add an alias. The answer then leaves the list, unless another name is visible in it."""
    name = " ".join(name.split())
    check_alias(name)
    arena.lock()
    arena.refresh_from_db(fields=["aliases"])
    before = as_giveaway(masker_for(arena), answer)
    arena.aliases = f"{arena.aliases}\n{name}".strip()
    if len(arena.aliases) > MAX_ALIASES_CHARS:
        raise UserError("The list of names to hide is full. Shorten it in Settings.")
    after = as_giveaway(masker_for(arena), answer)
    if after.turns == before.turns:
        raise UserError(f"Voters do not see “{name}” in that answer, so nothing was changed.")
    arena.save(update_fields=["aliases"])
    arena.revise()  # so that its answers are prepared again
    if not after.names and answer.reports.exists():
        AnswerReview.objects.update_or_create(
            answer=answer,
            defaults={"reviewed_at": timezone.now()},
            create_defaults={"is_withheld": False},
        )
    audit.note(arena, f"Added “{name}” to the names to hide.")
