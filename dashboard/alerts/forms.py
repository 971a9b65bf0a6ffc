from typing import Any

import pydantic
from django import forms

from dashboard.alerts.editing import KINDS, AlertSettings
from dashboard.alerts.models import Metric
from memory_core.detectors.findings import Severity
from memory_core.window.calibration import SOURCES

_THRESHOLD_FIELDS = ("metric", "value", "source")


def _choices(names: Any) -> list[tuple[str, str]]:
    return [(str(name), name.replace("_", " ")) for name in names]


class AlertForm(forms.Form):
    """Only gathers what was typed: `AlertSettings` says what is valid."""

    name = forms.CharField()
    metric = forms.ChoiceField(
        choices=[("", "A finding is raised"), *Metric.choices], required=False, label="Fire when"
    )
    min_severity = forms.ChoiceField(choices=_choices(Severity), label="Severity, at least")
    kinds = forms.MultipleChoiceField(
        choices=_choices(KINDS), required=False, widget=forms.CheckboxSelectMultiple, help_text="None ticked means all."
    )
    value = forms.FloatField(required=False, label="Threshold", help_text="A share is a number from 0 to 1.")
    source = forms.ChoiceField(choices=_choices(SOURCES), required=False)
    agent = forms.CharField(required=False, label="Only this agent")
    model = forms.CharField(required=False, label="Only this model")
    tag = forms.CharField(required=False, label="Only with this tag")
    targets = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "placeholder": "https://hooks.example.com/lapse"}),
        label="Send to",
        help_text="One a line: a webhook, mailto:name@example.com, or an Apprise URL such as slack://… or tgram://…. "
        "Credentials are not shown again. Every alert also appears in the app.",
    )
    cooldown_seconds = forms.IntegerField(
        label="Cooldown, in seconds", help_text="What a session fires in this time comes together in the next message."
    )
    include_content = forms.BooleanField(required=False, label="Quote the window's text in messages")
    enabled = forms.BooleanField(required=False)

    wanted: AlertSettings

    @classmethod
    def showing(cls, settings: AlertSettings, data: Any = None) -> "AlertForm":
        initial = settings.model_dump(mode="json")
        threshold = initial.pop("threshold") or {}
        return cls(data, initial=initial | threshold | {"targets": "\n".join(settings.targets)})

    def clean(self) -> None:
        if self.errors:
            return
        typed = dict(self.cleaned_data)
        threshold = {name: typed.pop(name) for name in _THRESHOLD_FIELDS}
        typed["threshold"] = threshold if threshold["metric"] else None
        typed["targets"] = [line.strip() for line in typed["targets"].splitlines() if line.strip()]
        try:
            self.wanted = AlertSettings(**typed)
        except pydantic.ValidationError as error:
            for fault in error.errors():
                field = str(fault["loc"][0])
                self.add_error("value" if field == "threshold" else field, fault["msg"].removeprefix("Value error, "))
