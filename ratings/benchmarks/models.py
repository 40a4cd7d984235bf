from django.db import models

from arena.contests.models import Arena
from ratings.benchmarks.protocols import protocol_name


class ProtocolResult(models.Model):
    """A `stored.Result` in the database. A new fit replaces all of an arena's."""

    arena = models.ForeignKey(
        Arena, models.CASCADE, related_name="benchmark_results", db_index=False
    )
    protocol = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=1, help_text="See `results.VERSION`.")
    scores = models.PositiveIntegerField()
    unsourced = models.PositiveIntegerField()
    scale = models.JSONField(help_text="See `results.Scale`.")
    agreement = models.JSONField(help_text="See `results.Agreement`.")
    perplexity = models.JSONField(null=True, help_text="See `results.PerplexityAgreement`.")
    efficiency = models.JSONField(null=True, help_text="See `results.Efficiency`.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["arena", "protocol"], name="one_result_per_protocol")
        ]

    def __str__(self) -> str:
        return protocol_name(self.protocol)
