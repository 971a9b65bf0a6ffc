"""What an alert may be set to. The form and the API both save through here."""

from typing import Annotated, Any, Self

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from dashboard import db
from dashboard.alerts import targets
from dashboard.alerts.models import Alert, Delivery, Firing, Metric, State
from memory_core.detectors.findings import Severity
from memory_core.detectors.registry import DETECTORS
from memory_core.errors import BadInput
from memory_core.limits import MAX_NAME_CHARS
from memory_core.window.calibration import SOURCES

KINDS = [detector.kind for detector in DETECTORS if detector.kind]
MAX_TARGETS = 20
MAX_COOLDOWN_SECONDS = 7 * 24 * 3_600

Label = Annotated[str, Field(max_length=MAX_NAME_CHARS)]


class BadTarget(BadInput):
    def __init__(self, message: str, index: int) -> None:
        super().__init__(message, f"targets[{index}]")
        self.index = index


class Threshold(BaseModel):
    metric: Metric
    value: float = Field(gt=0, le=1e12, description="A share from 0 to 1, tokens or US dollars, as the metric says.")
    source: str = Field("", description="For `source_share`: a key of `by_source`.")

    @model_validator(mode="after")
    def fits_metric(self) -> Self:
        if self.metric in (Metric.LIMIT_SHARE, Metric.SOURCE_SHARE) and self.value > 1:
            raise ValueError("a share is a number from 0 to 1")
        if self.metric != Metric.SOURCE_SHARE:
            self.source = ""
        elif self.source not in SOURCES:
            raise ValueError(f"`source` must be one of {', '.join(SOURCES)}")
        return self


class AlertSettings(BaseModel):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    name: str = Field("Alert", min_length=1, max_length=MAX_NAME_CHARS)
    enabled: bool = True
    kinds: list[str] = Field([], max_length=100, description="Empty means every kind.")
    min_severity: Severity = Severity.WARNING
    threshold: Threshold | None = Field(None, description="With one, the alert fires on it and not on findings.")
    agent: Label = ""
    model: Label = ""
    tag: Label = ""
    cooldown_seconds: int = Field(300, ge=0, le=MAX_COOLDOWN_SECONDS, description="For each session.")
    include_content: bool = Field(False, description="Quote the window's text in messages.")
    targets: list[Annotated[str, Field(max_length=2_000)]] = Field(
        [], max_length=MAX_TARGETS, description="URLs, which come back as labels. A label keeps its target."
    )

    @field_validator("kinds")
    @classmethod
    def known_kinds(cls, kinds: list[str]) -> list[str]:
        if set(kinds) - set(KINDS):
            raise ValueError(f"each must be one of {', '.join(KINDS)}")
        return kinds


_PLAIN = set(AlertSettings.model_fields) - {"threshold", "targets"}


def settings_of(alert: Alert) -> AlertSettings:
    threshold = Threshold(metric=Metric(alert.metric), value=alert.value, source=alert.source) if alert.metric else None
    plain: dict[str, Any] = {name: getattr(alert, name) for name in _PLAIN} | {
        "min_severity": Severity(alert.min_severity)
    }
    return AlertSettings.model_construct(threshold=threshold, targets=[t.label for t in alert.targets.all()], **plain)


def assign(alert: Alert, wanted: AlertSettings) -> Alert:
    """Everything but the targets, and without saving."""
    for name, value in wanted.model_dump(include=_PLAIN, mode="json").items():
        setattr(alert, name, value)
    threshold = wanted.threshold
    alert.metric, alert.value, alert.source = (
        (threshold.metric, threshold.value, threshold.source) if threshold else ("", 0, "")
    )
    return alert


def save(alert: Alert, wanted: AlertSettings) -> Alert:
    """Raises BadTarget, having saved nothing, for a target that cannot be used."""
    stored = {
        text: target.pk for target in (alert.targets.all() if alert.pk else ()) for text in (target.label, target.url)
    }
    kept = {stored[text] for text in wanted.targets if text in stored}
    new = {url: _label(url, index) for index, url in enumerate(wanted.targets) if url not in stored}
    with db.writing():
        assign(alert, wanted).save()
        dropped = alert.targets.exclude(pk__in=kept)
        locked = list(dropped.select_for_update())
        Delivery.objects.filter(target__in=locked, state=State.PENDING).update(state=State.FAILED, due=None)
        dropped.delete()
        for url, label in new.items():
            target = alert.targets.create(url=url)
            # Two targets of one service would otherwise look the same.
            target.label = label if label == url else f"{label} ({target.pk})"
            target.save()
        # What an old cooldown holds back is looked at again.
        Firing.objects.filter(alert=alert, due__isnull=False).update(due=timezone.now())
    return alert


def delete(alert: Alert) -> None:
    with db.writing():
        # With its rows locked, no worker adds to what is being deleted.
        for locked in Alert.objects.select_for_update().filter(pk=alert.pk):
            list(locked.targets.select_for_update())
            locked.delete()


def _label(url: str, index: int) -> str:
    try:
        if "…" in url or not url.isprintable():
            raise BadInput("neither a URL nor the label of one of this alert's targets")
        return targets.check(url)
    except BadInput as error:
        raise BadTarget(error.message, index) from None
