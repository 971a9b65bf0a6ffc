import django.db.models.deletion
from django.db import migrations, models

import dashboard.agent_sessions.models
import dashboard.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.BinaryField()),
                ("slot", models.CharField(max_length=8)),
                ("counts", dashboard.fields.AnyJson()),
                ("body", models.BinaryField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="accounts.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Session",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "public_id",
                    models.CharField(default=dashboard.agent_sessions.models.new_public_id, max_length=20, unique=True),
                ),
                ("name", dashboard.fields.AnyText()),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("title", dashboard.fields.AnyText(default="")),
                ("agent", dashboard.fields.AnyText(default="")),
                ("model", dashboard.fields.AnyText(default="")),
                ("parent", dashboard.fields.AnyText(default="")),
                ("tags", dashboard.fields.AnyJson(default=list)),
                ("rule_files", dashboard.fields.AnyJson(default=list)),
                ("turn_count", models.PositiveIntegerField(default=0)),
                ("last_turn", models.PositiveIntegerField(default=0)),
                ("peak_tokens", models.BigIntegerField(default=0)),
                ("started", models.DateTimeField(null=True)),
                ("ended", models.DateTimeField(null=True)),
                ("updated", models.DateTimeField()),
                ("revision", models.BigIntegerField(default=0)),
                ("amended_revision", models.BigIntegerField(default=0)),
                ("reset_revision", models.BigIntegerField(default=0)),
                ("analyzed_revision", models.BigIntegerField(default=0)),
                ("analyzed_turn", models.PositiveIntegerField(default=0)),
                ("detector_version", models.PositiveIntegerField(default=0)),
                ("failures", dashboard.fields.AnyJson(default=list)),
                ("opening", dashboard.fields.AnyText(default="")),
                ("limit", models.BigIntegerField(null=True)),
                ("scale", models.FloatField(default=1.0)),
                ("cost", models.FloatField(null=True)),
                ("evicted_tokens", models.BigIntegerField(default=0)),
                ("compactions", models.PositiveIntegerField(default=0)),
                ("failed_checks", models.PositiveIntegerField(default=0)),
                ("user_interventions", models.PositiveIntegerField(default=0)),
                ("sparkline", dashboard.fields.AnyJson(default=list)),
                ("critical_count", models.PositiveIntegerField(default=0)),
                ("warning_count", models.PositiveIntegerField(default=0)),
                ("info_count", models.PositiveIntegerField(default=0)),
                ("refetched_tokens", models.BigIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sessions",
                        to="accounts.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                ("digest", models.BinaryField()),
                ("revision", models.BigIntegerField()),
                ("reason", dashboard.fields.AnyText()),
                ("summary", dashboard.fields.AnyText()),
                ("messages", dashboard.fields.AnyJson()),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="agent_sessions.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Holding",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "message",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="holdings",
                        to="agent_sessions.message",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holdings",
                        to="agent_sessions.session",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Eviction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("turn", models.PositiveIntegerField()),
                ("reason", dashboard.fields.AnyText()),
                ("reported", models.BooleanField()),
                ("tokens", models.BigIntegerField()),
                ("summary", dashboard.fields.AnyText()),
                ("sealed", models.BooleanField()),
                ("trigger", models.BigIntegerField(null=True)),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evictions",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["turn"],
            },
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("key", models.BigIntegerField()),
                ("message_id", models.BigIntegerField()),
                ("source", models.CharField(max_length=12)),
                ("label", dashboard.fields.AnyText()),
                ("tokens", models.PositiveIntegerField()),
                ("since", models.PositiveIntegerField()),
                ("until", models.PositiveIntegerField(null=True)),
                ("evicted", models.BooleanField()),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stays",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", dashboard.fields.AnyText()),
                ("number", models.PositiveIntegerField()),
                ("revision", models.BigIntegerField()),
                ("time", models.DateTimeField()),
                ("received", models.DateTimeField()),
                ("layout", models.BinaryField()),
                ("response", dashboard.fields.AnyJson()),
                ("response_id", dashboard.fields.AnyText()),
                ("details", dashboard.fields.AnyJson()),
                ("counted", models.BigIntegerField()),
                ("reported", models.BigIntegerField(null=True)),
                ("by_source", dashboard.fields.AnyJson(null=True)),
                ("cached", models.BigIntegerField(null=True)),
                ("cost", models.FloatField(null=True)),
                ("prefix_break", models.BigIntegerField(null=True)),
                ("skipped", models.BooleanField(null=True)),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="turns",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="one_message_per_digest"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["project", "updated"], name="sessions_by_update"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(fields=["project", "parent"], name="sessions_by_parent"),
        ),
        migrations.AddIndex(
            model_name="session",
            index=models.Index(
                condition=models.Q(("revision__gt", models.F("analyzed_revision"))),
                fields=["id"],
                name="sessions_pending",
            ),
        ),
        migrations.AddConstraint(
            model_name="session",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_session_per_name"),
        ),
        migrations.AddConstraint(
            model_name="report",
            constraint=models.UniqueConstraint(fields=("session", "turn", "digest"), name="one_report"),
        ),
        migrations.AddConstraint(
            model_name="holding",
            constraint=models.UniqueConstraint(fields=("message", "session"), name="one_holding"),
        ),
        migrations.AddConstraint(
            model_name="eviction",
            constraint=models.UniqueConstraint(fields=("session", "turn"), name="one_eviction_per_turn"),
        ),
        migrations.AddConstraint(
            model_name="stay",
            constraint=models.UniqueConstraint(fields=("session", "number"), name="one_stay_per_number"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(fields=["session", "number"], name="turns_in_order"),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("response_id__gt", "")), fields=["session", "response_id"], name="turns_by_response"
            ),
        ),
        migrations.AddConstraint(
            model_name="turn",
            constraint=models.UniqueConstraint(fields=("session", "key"), name="one_turn_per_key"),
        ),
    ]
