"""A project's settings, for programs."""

from typing import Any

import msgspec
from ninja import Field, Router, Schema

from dashboard.accounts import projects
from dashboard.accounts.forms import MAX_RETENTION_DAYS
from dashboard.accounts.models import Project
from dashboard.api_parts import ADMIN, KeyRequest
from memory_core.actions.tools import validate_tools
from memory_core.detectors.thresholds import Thresholds
from memory_core.jsonio import Json, decode, dumps
from memory_core.window.redaction import validate_patterns

router = Router(tags=["project"], auth=ADMIN)


class Settings(Schema):
    thresholds: dict[str, Any] = Field(default_factory=dict, description="Those left out take their defaults.")
    tools: dict[str, Any] = Field(default_factory=dict)
    redaction_patterns: list[str] = Field(default_factory=list)
    retention_days: int | None = Field(None, ge=1, le=MAX_RETENTION_DAYS)


class ProjectOut(Settings):
    name: str


@router.get("/project", response=ProjectOut)
def get_project(request: KeyRequest) -> Json:
    return _item(Project.objects.get(pk=request.auth.project_id))


@router.patch("/project", response=ProjectOut)
def change_project(request: KeyRequest, body: Settings) -> Json:
    """Each field that is sent is replaced whole. New thresholds or tools have stored sessions analysed again."""
    decode(dumps(body.thresholds), Thresholds)
    validate_tools(body.tools)
    validate_patterns(body.redaction_patterns)
    project = Project.objects.get(pk=request.auth.project_id)
    projects.configure(project, **body.model_dump(exclude_unset=True))
    return _item(project)


def _item(project: Project) -> Json:
    stored = {name: getattr(project, name) for name in ProjectOut.model_fields}
    return stored | {"thresholds": msgspec.structs.asdict(project.get_thresholds())}
