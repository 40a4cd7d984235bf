"""Taking the text out of rows that stay for the sake of the figures. Each is safe to repeat."""

from collections.abc import Sequence
from uuid import UUID

from arena.contests.labels import BLANK
from arena.contests.models import Answer, GivenLabel, Prompt
from arena.contests.stand_ins import erased_key, stand_in
from arena.generation.models import CallRecord, Failure, UnfinishedAnswer
from arena.generation.todays_prices import keep_token_counts
from arena.jobs.models import Job
from arena.text.prompt_context import Context
from votes.identical.texts import as_seen
from votes.judges.models import JudgeVerdict
from votes.models import (
    Batch,
    GiveawayReport,
    LiveBattle,
    LiveTurn,
    PreparedAnswer,
    Suggestion,
    Vote,
)

ERASED = "Erased."
# Weights and limits go by these, and many prompts share each.
LABELS_THAT_STAY = ("category", "difficulty")


def mark_prompts(ids: Sequence[int]) -> None:
    prompts = Prompt.everything.filter(pk__in=ids)
    prompts.filter(status=Prompt.Status.ACTIVE).exclude(fingerprint="").update(was_in_use=True)
    prompts.update(status=Prompt.Status.ERASED)


def erase_answers(ids: Sequence[int], salt: str) -> None:
    """Call it while their prompts have their text. Lengths, style counts and costs stay."""
    answers = Answer.everything.filter(pk__in=ids).exclude(turns=[])
    keep_token_counts(answers)
    emptied = [
        Answer(pk=pk, turns=[], fingerprint=stand_in(f"{prompt} {as_seen(turns)}", salt))
        for pk, prompt, turns in answers.values_list("pk", "prompt", "turns")
    ]
    Answer.everything.bulk_update(emptied, ["turns", "fingerprint"])
    PreparedAnswer.objects.filter(answer__in=ids).delete()
    verdicts = JudgeVerdict.objects.filter(first__in=ids)
    verdicts.update(reasons="")
    verdicts.exclude(error="").update(error=ERASED)


def erase_prompts(ids: Sequence[int]) -> None:
    """The fingerprint, family and tags are left to `labels`."""
    prompts, textless = Prompt.everything.filter(pk__in=ids), Prompt()
    texts = ("turns", "long_source", "expected", "note", *Context._fields)
    prompts.update(**{name: getattr(textless, name) for name in texts})
    keyed = prompts.exclude(key="").values_list("pk", "arena", "key")
    # Out of reach of an undo of their import, which would let their ids be used again.
    hidden = [Prompt(pk=pk, key=erased_key(arena, key), added_by=None) for pk, arena, key in keyed]
    Prompt.everything.bulk_update(hidden, ["key", "added_by"])
    history = GivenLabel.objects.filter(prompt__in=ids)
    history.filter(label__in=BLANK.keys() - LABELS_THAT_STAY).delete()
    UnfinishedAnswer.objects.filter(prompt__in=ids).delete()
    # It still counts towards how often its model fails.
    Failure.objects.filter(prompt__in=ids).update(reason=ERASED)


def erase_conversations(ids: Sequence[UUID]) -> None:
    """The turns stay, so that erasing them gives nobody more messages for the day."""
    turns = LiveTurn.objects.filter(conversation__in=ids)
    jobs = Job.objects.filter(pk__in=turns.values("job"))
    # A worker that is at one finds that it has lost it, and writes nothing more.
    jobs.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED, lease_holder=None)
    turns.update(prompt="", replies=None, growing={})
    conversations = LiveBattle.objects.filter(pk__in=ids)
    conversations.update(attachments=[])
    # A provider's error may quote the message, and nothing says which message that was.
    records = CallRecord.objects.filter(contestant__arena__in=conversations.values("arena"))
    records.exclude(last_live_error="").update(last_live_error=ERASED)


def erase_digests_of_files(batch_ids: Sequence[int], salt: str) -> None:
    """Only once nothing more can be imported: they keep a file's votes from counting twice."""
    for pk, digest in Batch.objects.filter(pk__in=batch_ids).values_list("pk", "digest"):
        Batch.objects.filter(pk=pk).update(digest=stand_in(digest, salt))


def erase_suggestions(ids: Sequence[int]) -> None:
    Suggestion.objects.filter(pk__in=ids).delete()


def erase_comments(vote_ids: Sequence[int]) -> None:
    Vote.objects.filter(pk__in=vote_ids).update(comment="")


def erase_notes(report_ids: Sequence[int]) -> None:
    GiveawayReport.objects.filter(pk__in=report_ids).update(note="")
