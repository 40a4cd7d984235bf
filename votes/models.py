import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from arena.contests.models import Answer, Arena, Contestant, Prompt
from arena.files.limits import MAX_NAME_CHARS
from arena.jobs.models import Job
from votes.giveaways.models import GiveawayReport
from votes.live.models import LiveBattle, LiveTurn
from votes.rubric.models import Criterion, RubricScore
from votes.shown.models import PreparedAnswer
from votes.suggestions.models import Suggestion

# Django finds an app's models here.
__all__ = [
    "Batch",
    "Battle",
    "CategorySchedule",
    "Criterion",
    "Exclusion",
    "GiveawayReport",
    "LiveBattle",
    "LiveTurn",
    "PreparedAnswer",
    "RubricScore",
    "Schedule",
    "Suggestion",
    "Tally",
    "Upload",
    "Vote",
]


class Battle(models.Model):
    """Two answers dealt to one voter. Its id is random, and is all that the browser gets."""

    class State(models.TextChoices):
        WAITING = "waiting"
        VOTED = "voted"
        SKIPPED = "skipped"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    arena = models.ForeignKey(Arena, models.CASCADE, related_name="battles")
    voter = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="battles")
    prompt = models.ForeignKey(Prompt, models.RESTRICT, related_name="+")
    answer_a = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    answer_b = models.ForeignKey(Answer, models.RESTRICT, related_name="+")
    # The two contestants in order of id, whichever side each is on.
    low = models.ForeignKey(Contestant, models.RESTRICT, related_name="+")
    high = models.ForeignKey(Contestant, models.RESTRICT, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    dealt_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)
    number = models.PositiveIntegerField(
        null=True, help_text="Counts up for each voter, so that two tabs cannot both deal the next."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["voter", "low", "high", "prompt"], name="dealt_once"),
            models.UniqueConstraint(
                fields=["voter", "number"],
                condition=models.Q(number__isnull=False),
                name="dealt_in_turn",
            ),
            models.CheckConstraint(
                condition=models.Q(low__lt=models.F("high")), name="battle_of_two"
            ),
        ]
        indexes = [
            models.Index(fields=["voter", "arena", "state"]),
            models.Index(fields=["voter", "arena", "decided_at"]),
        ]

    def __str__(self) -> str:
        return str(self.id)


class Upload(models.Model):
    """A file that waits for its import job. It is kept here so that any worker can read it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="uploads")
    name = models.TextField()
    mapping = models.JSONField(default=dict, help_text="Our column's name to the file's.")
    encoding = models.TextField(blank=True, default="")
    winners = models.JSONField(default=dict, help_text="The file's value to its meaning.")
    compressed = models.BinaryField()

    def __str__(self) -> str:
        return self.name

    @property
    def choices(self) -> dict[str, Any]:
        """What the admin said about the file, as the reader's arguments."""
        return {"mapping": self.mapping, "encoding": self.encoding, "winners": self.winners}


class Batch(models.Model):
    """The votes of one imported file. They are written in pieces, and count once published."""

    # Release 0.1 read some files in another way, and so gave them other digests.
    FIRST_DIGEST_VERSION = 1

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="batches")
    job = models.ForeignKey(Job, models.RESTRICT, related_name="batches")
    name = models.TextField()
    digest = models.CharField(max_length=64)
    digest_version = models.PositiveSmallIntegerField(default=2)
    is_published = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["arena", "digest"],
                condition=models.Q(is_published=True),
                name="file_imported_once",
            )
        ]

    def __str__(self) -> str:
        return self.name


class VoteQuerySet(models.QuerySet["Vote"]):
    def counted(self) -> "VoteQuerySet":
        """The votes behind the staff board."""
        votes = self.filter(status=Vote.Status.COUNTED).exclude(source=Vote.Source.JUDGE)
        return votes.exclude(batch__in=Batch.objects.filter(is_published=False))

    def not_automatic(self) -> "VoteQuerySet":
        """An automatic tie has the voter and battle of the vote that it came with."""
        return self.exclude(source=Vote.Source.IDENTICAL)

    def between(self, one: Contestant, other: Contestant) -> "VoteQuerySet":
        return self.filter(contestant_a__in=[one, other], contestant_b__in=[one, other])


class Vote(models.Model):
    class Outcome(models.TextChoices):
        A = "a", pgettext_lazy("outcome", "A was better")
        B = "b", pgettext_lazy("outcome", "B was better")
        TIE = "tie", pgettext_lazy("outcome", "Tie")
        BOTH_BAD = "both_bad", pgettext_lazy("outcome", "Both bad")

    class Source(models.TextChoices):
        STAFF = "staff"
        LIVE = "live", "Staff, in a live battle"
        IMPORT = "import"
        JUDGE = "judge", "LLM judge"
        IDENTICAL = "identical", "An automatic tie between answers with the same text"

    class Status(models.TextChoices):
        COUNTED = "counted"
        RETRACTED = "retracted", "Undone by the voter"
        EXCLUDED = "excluded", "From voters whom an admin excluded"
        MERGED = "merged", "Between two names of one model"

    # Of a vote that its voter has not taken back.
    STANDING = (Status.COUNTED, Status.EXCLUDED)

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="votes")
    source = models.CharField(max_length=20, choices=Source)
    status = models.CharField(max_length=20, choices=Status, default=Status.COUNTED)
    outcome = models.CharField(max_length=20, choices=Outcome)
    count = models.PositiveBigIntegerField(default=1, help_text="Above 1 for pair counts.")
    # Each index slows a large import, so these have none, or one that skips empty values.
    contestant_a = models.ForeignKey(Contestant, models.RESTRICT, related_name="+", db_index=False)
    contestant_b = models.ForeignKey(Contestant, models.RESTRICT, related_name="+", db_index=False)
    answer_a = models.ForeignKey(
        Answer, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    answer_b = models.ForeignKey(
        Answer, models.RESTRICT, null=True, related_name="+", db_index=False
    )
    prompt = models.ForeignKey(Prompt, models.RESTRICT, null=True, related_name="votes")
    battle = models.ForeignKey(Battle, models.RESTRICT, null=True, related_name="votes")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="votes")
    voter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="votes", db_index=False
    )
    voter_label = models.CharField(
        max_length=MAX_NAME_CHARS, blank=True, help_text="A file's name for the voter or judge."
    )
    a_was_first = models.BooleanField(default=False, help_text="False if the order is unknown.")
    comment = models.TextField(blank=True)
    reasons = models.TextField(
        blank=True, default="", help_text="One per line, in the words the voter saw."
    )
    cast_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(
        null=True,
        help_text="The arena's revision that brought it or took it back, unless that was an edit.",
    )

    # Its revision until a worker has given it one: see `arrivals`.
    JUST_ARRIVED = 0

    objects = VoteQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["battle"],
                condition=models.Q(battle__isnull=False)
                & ~models.Q(status="retracted")
                & ~models.Q(source="identical"),
                name="one_vote_per_battle",
            ),
            models.CheckConstraint(
                condition=~models.Q(contestant_a=models.F("contestant_b")), name="vote_on_two"
            ),
        ]
        indexes = [
            models.Index(fields=["arena", "id"], condition=~models.Q(comment=""), name="comments"),
            models.Index(fields=["arena"], condition=~models.Q(reasons=""), name="reasons"),
            models.Index(
                fields=["revision", "arena"],
                condition=models.Q(revision__isnull=False),
                name="vote_revision",
            ),
            *(
                models.Index(
                    fields=[name],
                    condition=models.Q(**{f"{name}__isnull": False}),
                    name=f"vote_{name}",
                )
                for name in ("answer_a", "answer_b", "voter")
            ),
        ]

    def __str__(self) -> str:
        return self.get_outcome_display()


class Exclusion(models.Model):
    """A voter whose votes, past and future, are kept and not counted."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="exclusions")
    voter = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    voter_label = models.CharField(max_length=MAX_NAME_CHARS, blank=True, help_text="From a file.")
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(voter=None) ^ models.Q(voter_label=""), name="excludes_one_voter"
            )
        ]

    def __str__(self) -> str:
        return str(self.voter or self.voter_label)


class Tally(models.Model):
    """A pair's votes on one prompt, kept so that dealing never has to count votes."""

    low = models.ForeignKey(Contestant, models.CASCADE, related_name="+", db_index=False)
    high = models.ForeignKey(Contestant, models.CASCADE, related_name="+", db_index=False)
    prompt = models.ForeignKey(Prompt, models.CASCADE, related_name="+")
    votes = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["low", "high", "prompt"], name="one_tally")]

    def __str__(self) -> str:
        return f"{self.votes} votes"


class Schedule(models.Model):
    """How often to deal each pair. `ratings` writes it after each refit."""

    arena = models.OneToOneField(Arena, models.CASCADE, primary_key=True, related_name="schedule")
    contestant_ids = models.JSONField(help_text="Ascending.")
    weights = models.JSONField(help_text="One per pair, in the order of itertools.combinations.")
    lot = models.TextField(default="", help_text="What dealing draws from: see `lots`.")
    top_share = models.FloatField(default=1, help_text="The largest weight, over their sum.")

    def __str__(self) -> str:
        return f"Schedule of {self.arena}"


class CategorySchedule(models.Model):
    """A share of the battles, set aside for a category whose own choice is not safe yet."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="category_schedules")
    spellings = models.JSONField(help_text="Of the category, as the prompts have it.")
    share = models.FloatField()
    contestant_ids = models.JSONField(help_text="As in Schedule.")
    weights = models.JSONField()
    lot = models.TextField(default="")
    top_share = models.FloatField(default=1)

    def __str__(self) -> str:
        return f"Schedule of {self.spellings[0]}"
