"""An arena, and who has which role in it."""

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop, pgettext_lazy

from arena.files.limits import MAX_NAME_CHARS
from arena.locks import hold_votes_back

# In an anonymous arena, nothing is shown about fewer people than this. Pages spell it out.
SMALLEST_CROWD = 5


class Role(models.TextChoices):
    ADMIN = "admin", pgettext_lazy("role", "Admin")
    VOTER = "voter", pgettext_lazy("role", "Voter")
    VIEWER = "viewer", pgettext_lazy("role", "Viewer")


def usual_reasons() -> list[str]:
    return [
        gettext_noop("Wrong"),
        gettext_noop("Incomplete"),
        gettext_noop("Ignored the instructions"),
        gettext_noop("Too long"),
        gettext_noop("Tone"),
    ]


class Arena(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft", pgettext_lazy("state of an arena", "Draft")
        OPEN = "open", pgettext_lazy("state of an arena", "Open")
        CLOSED = "closed", pgettext_lazy("state of an arena", "Closed")

    class Goal(models.TextChoices):
        CHOOSE = "choose", "Make a safe choice"
        CATEGORIES = "categories", "Make a safe choice for each category"
        BEST = "best", "Find the best model"
        RANK = "rank", "Rank all the models"

    class Live(models.TextChoices):
        OFF = "off", "Off"
        TOGETHER = "together", "On: both answers appear together"
        LOCKSTEP = "lockstep", "On: both answers grow in lockstep"

    class WeightBy(models.TextChoices):
        CATEGORY = "category"
        DIFFICULTY = "difficulty"

    slug = models.SlugField(max_length=80, unique=True, allow_unicode=True)
    name = models.CharField(max_length=MAX_NAME_CHARS)
    description = models.TextField(blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    goal = models.CharField(max_length=20, choices=Goal, default=Goal.CHOOSE)
    gap_that_matters = models.PositiveSmallIntegerField(
        default=55,
        help_text="How many votes of 100 a model must win against another for that to matter.",
    )
    monthly_answers = models.PositiveBigIntegerField(
        null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(10**12)]
    )
    currency = models.CharField(max_length=3, default="USD")
    exchange_rate = models.FloatField(default=1, help_text="Of the currency to one US dollar.")
    votes_wanted = models.PositiveIntegerField(
        default=20, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    voters_see_board = models.BooleanField(default=False)
    aliases = models.TextField(blank=True, help_text="More names to mask, one per line.")
    reasons = models.JSONField(default=usual_reasons, help_text="Those that voters may give.")
    live_battles = models.CharField(max_length=20, choices=Live, default=Live.OFF)
    live_daily_limit = models.PositiveIntegerField(
        default=20, validators=[MinValueValidator(1), MaxValueValidator(10_000)]
    )
    weight_by = models.CharField(max_length=20, choices=WeightBy, blank=True)
    weights = models.JSONField(default=dict, help_text="By label. A label left out weighs 1.")
    previous = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="The arena that it reruns."
    )
    removed_people = models.ManyToManyField(
        settings.AUTH_USER_MODEL, related_name="+", help_text="Not let back in by single sign-on."
    )
    is_sample = models.BooleanField(default=False)
    revision = models.PositiveBigIntegerField(default=0)
    edited_revision = models.PositiveBigIntegerField(
        default=0, help_text="Every revision after this one only brought votes, or took some back."
    )
    stale_since = models.DateTimeField(
        null=True, help_text="When the oldest change that no snapshot holds was made."
    )
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True, help_text="When it closes by itself.")
    time_zone = models.CharField(max_length=64, default="UTC")
    archived_at = models.DateTimeField(null=True)
    is_anonymous = models.BooleanField(
        default=False, help_text="Nothing shown ties a vote to a person. Fixed once it opens."
    )
    erase_after_days = models.PositiveSmallIntegerField(
        null=True, help_text="Its texts are erased this long after it closes."
    )
    texts_erased_at = models.DateTimeField(null=True)

    # The start of its slug from then on. No name gives such a slug.
    BEING_ERASED = "_erasing-"

    # The role of the person it was fetched for: see `access`.
    my_role: str = ""
    # False if `access` saw that no category is limited to a group, which saves each page a query.
    may_have_limits: bool = True
    # Likewise if nobody has said "not my field".
    may_have_declines: bool = True

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("arena", args=[self.slug])

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN

    @property
    def is_closed(self) -> bool:
        return self.state == self.State.CLOSED

    @property
    def is_being_erased(self) -> bool:
        return self.slug.startswith(self.BEING_ERASED)

    @property
    def is_past_closing_date(self) -> bool:
        return self.closes_at is not None and self.closes_at <= timezone.now()

    @property
    def is_voting_to_choose(self) -> bool:
        """If so, a safe choice means that voting can stop."""
        return self.is_open and self.goal != self.Goal.RANK

    @property
    def shows_me_board(self) -> bool:
        return self.my_role != Role.VOTER or self.voters_see_board or self.is_closed

    @property
    def shows_me_detail(self) -> bool:
        """Whose answers are long, or win on which task, would help a voter to recognise them."""
        return self.my_role != Role.VOTER or self.is_closed

    @property
    def may_deal_to_me(self) -> bool:
        return self.my_role != Role.VIEWER and not self.is_closed

    def lock(self) -> None:
        """Take turns with voters and with others who lock it, until this transaction ends."""
        Arena.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk").get()
        hold_votes_back(self.pk)

    def revise(self) -> None:
        """Record that something which affects the ratings has changed. This also locks it."""
        Arena.objects.filter(pk=self.pk).update(
            revision=models.F("revision") + 1,
            edited_revision=models.F("revision") + 1,
            stale_since=Coalesce("stale_since", models.Value(timezone.now())),
        )
        hold_votes_back(self.pk)


class Membership(models.Model):
    arena = models.ForeignKey(Arena, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arena", "user"], name="one_role_each")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"
