"""Pages and sockets."""

import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sitesafety.settings")
pages = get_asgi_application()

from dashboard.live.routing import sockets  # noqa: E402  its models need Django set up
from sitesafety.limits import Limited  # noqa: E402

application = ProtocolTypeRouter({"http": Limited(pages), "websocket": sockets})
