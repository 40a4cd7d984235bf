from django.db import models

from arena.contests.models import Answer, Arena


class PreparedAnswer(models.Model):
    """An answer as voters see it. It only saves time: any row may be deleted at any moment."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="prepared")
    arena = models.ForeignKey(Arena, models.CASCADE, related_name="prepared_answers")
    # It is used only while these three are today's.
    code = models.CharField(max_length=32, help_text="Stamp of the masker and the renderer.")
    names = models.CharField(max_length=32, help_text="Stamp of the names and aliases.")
    task = models.CharField(max_length=64, help_text="The prompt's fingerprint.")
    # Last, so that SQLite reads the columns above without paging through these.
    text = models.TextField(blank=True, help_text="See `copies`. Empty if it cannot be stored.")
    html = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Prepared answer {self.answer_id}"
