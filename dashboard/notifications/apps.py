from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "dashboard.notifications"

    def ready(self) -> None:
        from dashboard.incidents.signals import incident_alarmed
        from dashboard.notifications import routing

        incident_alarmed.connect(routing.route)
