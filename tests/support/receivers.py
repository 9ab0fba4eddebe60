"""A mail server and a webhook on loopback, which fail as often as they are told to."""

import email
import email.policy
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.processes import free_port


class Webhook(ThreadingHTTPServer):
    def __init__(self, failures=0):
        super().__init__(("127.0.0.1", 0), Hook)
        self.failures, self.received, self.paths = failures, [], []
        self.answering, self.moved_to = threading.Event(), None
        self.answering.set()
        self.url = f"http://127.0.0.1:{self.server_port}/hook/canary?key=canary%2B1"
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    @property
    def titles(self):
        return [message["title"] for message in self.received]

    def __exit__(self, *failure):
        self.answering.set()
        self.shutdown()
        super().__exit__(*failure)


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        hook.paths.append(self.path)
        hook.answering.wait()
        hook.failures -= (fails := hook.failures > 0)
        if not (fails or hook.moved_to):
            hook.received.append(message)
        self.send_response(307 if hook.moved_to else 503 if fails else 200)
        self.send_header("Location", hook.moved_to or "")
        self.end_headers()

    def log_message(self, *_):
        pass


class MailServer:
    def __init__(self, failures=0):
        self.failures, self.received, self.port = failures, [], free_port()
        self.url = f"mailto://127.0.0.1:{self.port}?from=site@example.com&to=foreman@example.com"
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, ready_timeout=30)

    async def handle_DATA(self, server, session, envelope):
        if self.failures:
            self.failures -= 1
            return "451 Try again later"
        self.received.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()
