import django.db.models.deletion
from django.db import migrations, models

import dashboard.alerts.models
import dashboard.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("agent_sessions", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", dashboard.fields.AnyText()),
                ("enabled", models.BooleanField(default=True)),
                ("kinds", dashboard.fields.AnyJson(default=list)),
                ("min_severity", models.CharField(default="warning", max_length=8)),
                (
                    "metric",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("limit_share", "The window fills this share of its limit"),
                            ("evicted_tokens", "This many tokens are evicted at once"),
                            ("source_share", "One source takes this share of the limit"),
                            ("session_cost", "The session has cost this many dollars"),
                        ],
                        max_length=20,
                    ),
                ),
                ("value", models.FloatField(default=0)),
                ("source", models.CharField(blank=True, max_length=12)),
                ("agent", dashboard.fields.AnyText(default="")),
                ("model", dashboard.fields.AnyText(default="")),
                ("tag", dashboard.fields.AnyText(default="")),
                ("cooldown_seconds", models.PositiveIntegerField(default=300)),
                ("include_content", models.BooleanField(default=False)),
                ("secret", models.CharField(default=dashboard.alerts.models.new_secret, max_length=64)),
                ("base_url", dashboard.fields.AnyText()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="alerts", to="accounts.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("uid", models.CharField(default=dashboard.alerts.models.new_message_id, max_length=32)),
                ("created", models.DateTimeField()),
                ("payload", dashboard.fields.AnyJson()),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="alerts.alert",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notifications",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Target",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", dashboard.fields.AnyText()),
                ("label", dashboard.fields.AnyText()),
                ("claimed_until", models.DateTimeField(null=True)),
                (
                    "alert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="targets", to="alerts.alert"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("label", dashboard.fields.AnyText()),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("due", models.DateTimeField(null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("failures", dashboard.fields.AnyJson(default=list)),
                (
                    "notification",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="alerts.notification"
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="deliveries",
                        to="alerts.target",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Firing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", dashboard.fields.AnyText()),
                ("created", models.DateTimeField()),
                ("item", dashboard.fields.AnyJson(null=True)),
                ("due", models.DateTimeField(null=True)),
                (
                    "alert",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="firings",
                        to="alerts.alert",
                    ),
                ),
                (
                    "session",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="firings",
                        to="agent_sessions.session",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("due__isnull", False)), fields=["due"], name="firings_waiting")
                ],
                "constraints": [models.UniqueConstraint(fields=("session", "alert", "key"), name="one_firing")],
            },
        ),
        migrations.AddIndex(
            model_name="notification",
            index=models.Index(fields=["alert", "session", "created"], name="notifications_by_alert"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("due__isnull", False)), fields=["due"], name="deliveries_pending"),
        ),
    ]
