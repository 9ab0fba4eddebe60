from django.apps import AppConfig


class LiveConfig(AppConfig):
    name = "dashboard.live"

    def ready(self) -> None:
        from dashboard.incidents.signals import incident_changed, something_changed
        from dashboard.live import push

        incident_changed.connect(push.incident)
        something_changed.connect(push.nudge)
