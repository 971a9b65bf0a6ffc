import django.db.models.deletion
from django.db import migrations, models

import dashboard.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Rejection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("time", models.DateTimeField()),
                ("path", models.CharField(max_length=40)),
                ("status", models.PositiveSmallIntegerField()),
                ("reason", dashboard.fields.AnyText()),
                (
                    "project",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rejections",
                        to="accounts.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
