"""An answer, and what keeps it from being dealt."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone

from arena.contests.models.contestants import Contestant
from arena.contests.models.importable import Importable, VisibleManager
from arena.contests.models.prompts import Prompt, fingerprint
from arena.text.answers import measure
from arena.text.reasoning import strip_reasoning

# Of answers. A server may drop a picture in silence, and its model then answers without it.
SAW_ANY_PICTURES = models.Q(contestant__takes_pictures=True) | models.Q(prompt__has_pictures=False)

# Steps of the golden ratio round a circle spread any run of ids nearly evenly over it.
SHUFFLE_STEP, SHUFFLE_SIZE = 1_327_217_885, 2**31 - 1


class AnswerQuerySet(models.QuerySet["Answer"]):
    def dealable(self) -> "AnswerQuerySet":
        return self.comparable().filter(contestant__paused=False)

    def comparable(self) -> "AnswerQuerySet":
        """Fit to be set beside another answer, whether or not its model is paused."""
        return self.filter(
            SAW_ANY_PICTURES,
            is_standing=True,
            is_blank=False,
            prompt__status=Prompt.Status.ACTIVE,
        ).exclude(pk__in=AnswerReview.objects.filter(is_withheld=True).values("answer"))


AnswerManager = VisibleManager.from_queryset(AnswerQuerySet)


class Answer(Importable):
    """A contestant's text, one entry per turn of the prompt. The text is never edited."""

    class Origin(models.TextChoices):
        IMPORT = "import"
        FETCH = "fetch"
        LIVE = "live"
        STAFF = "staff"

    contestant = models.ForeignKey(Contestant, models.CASCADE, related_name="answers")
    prompt = models.ForeignKey(Prompt, models.CASCADE, null=True, related_name="answers")
    origin = models.CharField(max_length=20, choices=Origin)
    is_standing = models.BooleanField(
        default=True, help_text="The one that is dealt. Others belong to the votes cast on them."
    )
    is_blank = models.BooleanField()
    length = models.PositiveIntegerField()
    headings = models.PositiveIntegerField()
    list_items = models.PositiveIntegerField()
    bold = models.PositiveIntegerField()
    latency_ms = models.FloatField(null=True)
    input_tokens = models.PositiveBigIntegerField(null=True)
    output_tokens = models.PositiveBigIntegerField(null=True)
    cost = models.FloatField(null=True)
    is_cut_off = models.BooleanField(default=False)
    finish_reason = models.TextField(blank=True)
    version = models.TextField(blank=True, help_text="The model that the provider reported.")
    created_at = models.DateTimeField(default=timezone.now)
    fingerprint = models.CharField(max_length=64)
    # Last, so that SQLite reads the columns above without paging through the text.
    turns = models.JSONField()

    objects = AnswerManager()
    everything = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["contestant", "prompt"],
                condition=models.Q(is_standing=True),
                name="one_standing_answer",
            )
        ]
        # All that dealing and refits read, so that neither has to page through the texts.
        indexes = [
            models.Index(
                fields=[
                    "contestant",
                    "prompt",
                    "id",
                    "added_by",
                    "origin",
                    "is_standing",
                    "is_blank",
                    "is_cut_off",
                    "length",
                    "headings",
                    "list_items",
                    "bold",
                ],
                name="answer_without_text",
            ),
            # Dealing reads a stretch of a model's answers in this order: see `shared_prompts`.
            models.Index(
                "contestant",
                models.F("prompt") * SHUFFLE_STEP % SHUFFLE_SIZE,
                name="answers_shuffled",
            ),
        ]

    def __str__(self) -> str:
        return f"Answer {self.pk}"

    @classmethod
    def measured(cls, turns: Sequence[str], **fields: Any) -> "Answer":
        """An unsaved answer, with everything that follows from its text filled in."""
        is_blank, style = measure(turns)
        return cls(
            turns=list(turns),
            fingerprint=fingerprint(turns),
            is_blank=is_blank,
            **style._asdict(),
            **fields,
        )

    @property
    def visible_turns(self) -> list[str]:
        return [strip_reasoning(turn) for turn in self.turns]


class AnswerReview(models.Model):
    """An admin's decision on an answer that may give its author away."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="review")
    is_withheld = models.BooleanField(help_text="It is no longer dealt. Its votes still count.")
    reviewed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Review of answer {self.answer_id}"


class ErasedAnswer(models.Model):
    """The figures that were taken from an answer's text before it was erased."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="erased")
    input_tokens = models.PositiveBigIntegerField(null=True, help_text="Perhaps an estimate.")
    output_tokens = models.PositiveBigIntegerField(null=True)
    passed = models.BooleanField(null=True, help_text="Its prompt's check, if it had one.")

    def __str__(self) -> str:
        return f"Figures of answer {self.answer_id}"


class Exposure(models.Model):
    """This person has seen who wrote this prompt's answers, so can no longer vote on it."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="exposures")
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="exposures")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "prompt"], name="exposed_once")]

    def __str__(self) -> str:
        return f"{self.user} saw prompt {self.prompt_id}"
