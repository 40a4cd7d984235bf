import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("contests", "0016_edited_revision_and_shuffled_answers"),
        ("jobs", "0005_who_uploaded"),
        ("scores", "0002_anchor_per_protocol"),
    ]

    operations = [
        migrations.CreateModel(
            name="Perplexity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.TextField()),
                ("corpus", models.TextField()),
                ("bits_per_byte", models.FloatField()),
                ("stderr", models.FloatField(null=True)),
                ("source", models.TextField(blank=True)),
                ("protocol", models.TextField(blank=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="perplexity_figures",
                        to="contests.arena",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Compute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.TextField()),
                ("training_compute", models.FloatField(help_text="In FLOP.")),
                ("family", models.TextField(blank=True)),
                ("distilled", models.BooleanField()),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "arena",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="compute_figures",
                        to="contests.arena",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("arena", "model"), name="one_compute_per_model")
                ],
            },
        ),
    ]
