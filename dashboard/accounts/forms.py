from typing import Any

import msgspec
from django import forms
from django.contrib.auth.forms import AuthenticationForm

from dashboard.accounts import throttle
from dashboard.accounts.models import Project, Role, Scope
from memory_core.actions.tools import validate_tools
from memory_core.detectors.thresholds import Thresholds
from memory_core.errors import BadInput
from memory_core.window.redaction import validate_patterns

MAX_RETENTION_DAYS = 36_500


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username")
        if not username or not self.cleaned_data.get("password") or not self.request:
            return self.cleaned_data
        if not throttle.may_try(username, self.request.META.get("REMOTE_ADDR", "")):
            minutes = throttle.PERIOD.seconds // 60
            raise forms.ValidationError(f"Too many wrong passwords. Try again in {minutes} minutes.", code="throttled")
        cleaned = super().clean()
        throttle.forgive(username)
        return cleaned


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=100)

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if Project.objects.filter(name=name).exists():
            raise forms.ValidationError("There is already a project with this name.")
        return name


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=lambda value: Role(int(value)), initial=Role.MEMBER)


class KeyForm(forms.Form):
    name = forms.CharField(max_length=100, required=False, label="What it is for")
    scope = forms.TypedChoiceField(
        choices=Scope.choices,
        coerce=Scope,
        help_text="Ingest keys only send, read keys only read, and admin keys do everything.",
    )


class DataForm(forms.Form):
    retention_days = forms.IntegerField(
        min_value=1,
        max_value=MAX_RETENTION_DAYS,
        required=False,
        label="Delete idle sessions after this many days",
        help_text="Leave it empty to keep everything.",
    )
    redaction_patterns = forms.CharField(
        widget=forms.Textarea({"rows": 4, "spellcheck": "false", "placeholder": r"[\w.-]+\.corp\.example"}),
        required=False,
        label="Redact these too",
        help_text="One regular expression (RE2) a line. They apply to what arrives from now on, and cannot be undone.",
    )

    def clean_redaction_patterns(self) -> list[str]:
        patterns = [line.strip() for line in self.cleaned_data["redaction_patterns"].splitlines() if line.strip()]
        try:
            validate_patterns(patterns)
        except BadInput as error:
            raise forms.ValidationError(error.message) from None
        return patterns


class DetectionForm(forms.Form):
    """A field for each of `Thresholds`, with its bounds and description."""

    tools = forms.JSONField(
        widget=forms.Textarea({"rows": 4, "spellcheck": "false"}),
        required=False,
        label="Your agent's own tools",
        help_text='For tools that Lapse does not recognise: {"fetch_source": {"action": "read", "path": "location"}}.',
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, spec in msgspec.json.schema(Thresholds)["$defs"]["Thresholds"]["properties"].items():
            kind = forms.IntegerField if spec["type"] == "integer" else forms.FloatField
            self.fields[name] = kind(
                min_value=spec.get("minimum"),
                max_value=spec.get("maximum"),
                required=False,
                help_text=spec.get("description", ""),
                widget=forms.NumberInput({"placeholder": spec["default"]}),
            )

    def clean_tools(self) -> Any:
        tools = self.cleaned_data["tools"] or {}
        try:
            validate_tools(tools)
        except BadInput as error:
            raise forms.ValidationError(str(error)) from None
        return tools

    def thresholds(self) -> dict[str, float]:
        """Only those that were set, so that the others follow the defaults of later releases."""
        return {name: value for name in Thresholds.__struct_fields__ if (value := self.cleaned_data[name]) is not None}
