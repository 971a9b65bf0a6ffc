"""The Celery app. Its tasks are only wake-ups: the database says what is to be done."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")

app = Celery("lapse", fixups=[])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.imports = ["dashboard.agent_sessions.tasks", "dashboard.findings.tasks"]
