"""Runs the commands and environment of docker-compose.yml as processes.

Only what a container gives is changed: host names and ports become loopback ones, and the data
volume a folder.
"""

import json
import re
import subprocess
from contextlib import ExitStack

import yaml

from tests.support.processes import ROOT, Process, clean_environment, free_port, program, wait_for
from tests.support.services import postgres

VARIABLE = re.compile(r"\$\{(\w+):([?-])([^}]*)\}")


def interpolated(text, variables):
    def value(match):
        name, operator, default = match.groups()
        return variables[name] if operator == "?" else variables.get(name, default)

    return VARIABLE.sub(value, text)


class Compose(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.web_port, self.redis_port = folder, free_port(), free_port()
        self.url = f"http://localhost:{self.web_port}"
        subprocess.run(
            [ROOT / "scripts/make-secrets", folder / ".env"], check=True, capture_output=True
        )
        self.secrets = dict(line.split("=") for line in (folder / ".env").read_text().split())
        services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        self.services = json.loads(interpolated(json.dumps(services), self.secrets))
        self.running = []

    def up(self):
        """Starts what the workers depend on."""
        settings = self.services["postgres"]["environment"]
        self.postgres = self.enter_context(
            postgres(settings["POSTGRES_USER"], settings["POSTGRES_PASSWORD"])
        )
        program("redis-server")
        self.redis = self.start("redis", "--port", self.redis_port, "--bind", "127.0.0.1")
        wait_for(lambda: self.is_healthy("redis") and self.is_healthy("postgres"))
        self.web = self.start("web")
        wait_for(lambda: self.is_healthy("web"))

    def environment(self, service):
        local = {
            name: value.replace("@postgres:5432", f"@127.0.0.1:{self.postgres.port}").replace(
                "@redis:6379", f"@127.0.0.1:{self.redis_port}"
            )
            for name, value in self.services[service]["environment"].items()
        }
        return clean_environment(
            SITESAFETY_DATA_DIR=self.folder / "data", PGPORT=self.postgres.port, **local
        )

    def local(self, command):
        return [
            {"8000": str(self.web_port), "0.0.0.0": "127.0.0.1"}.get(part, part) for part in command
        ]

    def start(self, service, *extra, **environment):
        process = Process(
            [*self.local(self.services[service]["command"]), *extra],
            self.folder / f"{service}-{len(self.running)}.log",
            env=self.environment(service) | environment,
            cwd=self.folder,
        )
        self.running.append(process)
        return self.enter_context(process)

    def is_healthy(self, service):
        form, name, *arguments = self.local(self.services[service]["healthcheck"]["test"])
        assert form == "CMD"
        if service == "redis":
            arguments = ["-p", str(self.redis_port), *arguments]
        command = [name if name == "sitesafety" else program(name), *arguments]
        return not subprocess.run(
            command, env=self.environment(service), capture_output=True
        ).returncode
