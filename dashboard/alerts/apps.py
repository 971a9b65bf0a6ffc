from django.apps import AppConfig


class AlertsConfig(AppConfig):
    name = "dashboard.alerts"

    def ready(self) -> None:
        from dashboard.alerts import firing
        from dashboard.findings.signals import analyzed

        analyzed.connect(firing.fire)
