"""Django's and Celery's settings. docs/configuration.md lists the variables that they read."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.csp import CSP

import dashboard
from sitesafety import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEVICE = os.environ.get("SITESAFETY_DEVICE") or "auto"
WEIGHTS_DIR = os.environ.get("SITESAFETY_WEIGHTS_DIR")
REDIS_URL = os.environ.get("REDIS_URL")
SITE_URL = os.environ.get("SITESAFETY_URL", "").rstrip("/")

DATABASES = {"default": environment.database(DATA_DIR)}
MEDIA_ROOT = DATA_DIR / "media"
SPOOL_DIR = DATA_DIR / "spool"
BEAT_PULSE = DATA_DIR / "beat.pulse"
STORAGES = {
    "default": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"allow_overwrite": True},  # storing a finding twice gives one file
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "dashboard.accounts",
    "dashboard.cameras",
    "dashboard.incidents",
    "dashboard.live",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "sitesafety.urls"
TIME_ZONE = "UTC"

DASHBOARD_DIR = Path(dashboard.__file__).parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [DASHBOARD_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [DASHBOARD_DIR / "static"]
SERVESTATIC_USE_FINDERS = True

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "live"
# Cookies ignore the port, so other programs on this host would overwrite the usual names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "sitesafety_session", "sitesafety_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SITE_URL.startswith("https://")
# No link is ever built from the Host header, so any name that reaches the server will do.
ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = (
    [f"{urlsplit(SITE_URL).scheme}://{urlsplit(SITE_URL).netloc}"] if SITE_URL else []
)
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL]},
    }
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer"}
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_IMPORTS = ["sitesafety.worker.tasks"]
# Prefork children could not start the decoder and inference processes, and would only cost memory.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 2
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # nothing to remember between runs
CELERY_BEAT_SCHEDULE = {"sweep": {"task": "sweep", "schedule": 10, "options": {"expires": 10}}}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"sitesafety": {"level": "INFO"}, "django": {"level": "ERROR"}},
}
