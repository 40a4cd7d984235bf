from django.db import models
from django.utils import timezone

from arena.accounts.models import link_code
from arena.contests.models import Arena
from arena.jobs.leases import Leased


class Snapshot(models.Model):
    """One fit of one revision of an arena. Never edited. Pages read these, and never fit."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="snapshots")
    revision = models.PositiveBigIntegerField()
    version = models.PositiveIntegerField(default=1, help_text="See `boards.BOARD_VERSION`.")
    method_version = models.PositiveIntegerField()
    seed = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)
    controlled = models.JSONField(help_text="The board with style control: see `boards.Board`.")
    raw = models.JSONField(help_text="The board without it.")

    def __str__(self) -> str:
        return f"{self.arena} at revision {self.revision}"


class Finding(models.Model):
    """One stored result of an analysis. Each run of the analyses replaces all of an arena's."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="findings", db_index=False)
    key = models.TextField()
    data = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arena", "key"], name="one_finding")]

    def __str__(self) -> str:
        return self.key


class Refresh(Leased):
    """How far a worker has brought one kind of result in one arena. See `refit.refreshing`."""

    class Kind(models.TextChoices):
        REFIT = "refit"
        ANALYSES = "analyses"
        SCORES = "scores"
        ANSWERS = "answers"

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="refreshes", db_index=False)
    kind = models.CharField(max_length=40, choices=Kind)
    revision = models.PositiveBigIntegerField(null=True, help_text="The last one attempted.")
    version = models.TextField(blank=True, help_text="Of the code that attempted it.")
    error = models.TextField(blank=True)
    retry_at = models.DateTimeField(null=True, help_text="Set if the error may pass by itself.")
    rests_until = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["arena", "kind"], name="one_refresh")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.arena}"


class Spending(models.Model):
    """How much of one allowance of processor time the workers have used. See `refit.budget`."""

    name = models.CharField(max_length=40, primary_key=True)
    earned_back_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class ShareLink(models.Model):
    """Lets anyone who has its token read the arena's report. Deleting the row revokes it."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="share_links")
    code = models.BigIntegerField(default=link_code, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Link to {self.arena}"
