from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("benchmarks", "0003_hand_over_scores"),
    ]

    operations = [
        migrations.AddField(
            model_name="protocolresult",
            name="efficiency",
            field=models.JSONField(help_text="See `results.Efficiency`.", null=True),
        ),
        migrations.AddField(
            model_name="protocolresult",
            name="perplexity",
            field=models.JSONField(help_text="See `results.PerplexityAgreement`.", null=True),
        ),
    ]
