from django.db import models

from arena.contests.models import Arena, Contestant
from arena.jobs.models import Job


class Score(models.Model):
    """One reported result, with the fields of `arena.files.rows.ScoreRow`. Never edited."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="benchmark_scores")
    added_by = models.ForeignKey(Job, models.RESTRICT, related_name="+")
    model = models.TextField()
    benchmark = models.TextField()
    score = models.FloatField()
    stderr = models.FloatField(null=True)
    chance = models.FloatField(null=True)
    date = models.DateField(null=True, help_text="The model's release.")
    source = models.TextField(blank=True)
    protocol = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.model} on {self.benchmark}"


class Perplexity(models.Model):
    """With the fields of `arena.files.rows.PerplexityRow`. Never edited."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="perplexity_figures")
    added_by = models.ForeignKey(Job, models.RESTRICT, related_name="+")
    model = models.TextField()
    corpus = models.TextField()
    bits_per_byte = models.FloatField()
    stderr = models.FloatField(null=True)
    source = models.TextField(blank=True)
    protocol = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.model} on {self.corpus}"


class Compute(models.Model):
    """With the fields of `arena.files.rows.ComputeRow`. Never edited."""

    arena = models.ForeignKey(Arena, models.CASCADE, related_name="compute_figures", db_index=False)
    added_by = models.ForeignKey(Job, models.RESTRICT, related_name="+")
    model = models.TextField()
    training_compute = models.FloatField(help_text="In FLOP.")
    family = models.TextField(blank=True)
    distilled = models.BooleanField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["arena", "model"], name="one_compute_per_model")
        ]

    def __str__(self) -> str:
        return f"Training compute of {self.model}"


class ScoreSet(models.Model):
    """An arena's scores, perplexity and compute as a whole. Votes do not move its revision."""

    arena = models.OneToOneField(Arena, models.CASCADE, related_name="score_set")
    anchor = models.TextField(blank=True, help_text="Blank for the benchmark with most scores.")
    anchors = models.JSONField(default=dict, help_text="By protocol. The others use `anchor`.")
    revision = models.PositiveBigIntegerField(default=1)

    def __str__(self) -> str:
        return f"Scores of {self.arena}"

    def anchor_of(self, protocol: str) -> str:
        """Release 0.1 kept one anchor for all protocols."""
        return str(self.anchors.get(protocol, self.anchor))


class Link(models.Model):
    """An admin's word that a contestant is the model of this name in the scores."""

    contestant = models.OneToOneField(Contestant, models.CASCADE, related_name="benchmark_link")
    model = models.TextField()

    def __str__(self) -> str:
        return f"{self.contestant} is {self.model}"
