import django.db.models.deletion
from django.db import migrations, models

import dashboard.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("agent_sessions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DismissedRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fact", dashboard.fields.AnyText()),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dismissed_rules",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("session", "fact"), name="one_dismissal")],
            },
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", dashboard.fields.AnyText()),
                ("kind", models.CharField(max_length=8)),
                ("status", models.CharField(max_length=8)),
                ("turn", models.PositiveIntegerField()),
                ("tokens", models.BigIntegerField()),
                ("data", dashboard.fields.AnyJson()),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="facts",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["turn", "uid"],
                "constraints": [models.UniqueConstraint(fields=("session", "uid"), name="one_fact_per_uid")],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.CharField(max_length=16)),
                ("kind", models.CharField(max_length=40)),
                ("turn", models.PositiveIntegerField()),
                ("last_turn", models.PositiveIntegerField()),
                ("time", models.DateTimeField()),
                ("severity", models.CharField(max_length=8)),
                ("title", dashboard.fields.AnyText()),
                ("evidence", dashboard.fields.AnyJson()),
                ("remedy", dashboard.fields.AnyText()),
                ("cause_turn", models.PositiveIntegerField(null=True)),
                ("cause_reason", dashboard.fields.AnyText()),
                ("tokens", models.BigIntegerField()),
                ("path", dashboard.fields.AnyText()),
                ("tool", dashboard.fields.AnyText()),
                ("fact", dashboard.fields.AnyText()),
                ("withdrawn", models.BooleanField(db_default=False)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("open", "Open"), ("confirmed", "Confirmed"), ("dismissed", "Dismissed")],
                        db_default="open",
                        max_length=10,
                    ),
                ),
                ("silenced", models.BooleanField(db_default=False)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="accounts.project",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["turn", "kind", "uid"],
                "indexes": [
                    models.Index(fields=["project", "time"], name="findings_by_time"),
                    models.Index(fields=["uid"], name="findings_by_uid"),
                ],
                "constraints": [models.UniqueConstraint(fields=("session", "uid"), name="one_finding_per_uid")],
            },
        ),
    ]
