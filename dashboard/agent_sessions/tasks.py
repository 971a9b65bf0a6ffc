from dashboard import db
from dashboard.accounts.models import Project
from dashboard.agent_sessions import deletion
from dashboard.celery import app


@app.task
def clean_up() -> None:
    with db.riding_out_outages(), db.holding(db.Lock.CLEAN_UP) as is_mine:
        for project in Project.objects.all() if is_mine else ():
            while deletion.apply_retention(project):
                project.refresh_from_db()
            deletion.delete_leftovers(project)
