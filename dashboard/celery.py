"""The Celery app. Its tasks are only wake-ups: the database says what is to be done."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
# Celery prefers these to its settings, and in a developer's shell they belong to another project.
for name in [name for name in os.environ if name.startswith("CELERY_")]:
    del os.environ[name]

TASK_MODULES = ["dashboard.agent_sessions.tasks", "dashboard.alerts.tasks", "dashboard.findings.tasks"]


def new_app() -> Celery:
    # Django's fix-up would reconnect to the database for every task.
    made = Celery("lapse", fixups=[], include=TASK_MODULES, set_as_current=False)
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = new_app()
app.set_default()
