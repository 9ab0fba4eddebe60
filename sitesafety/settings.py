"""Django's and Celery's settings. docs/configuration.md lists the variables that they read."""

import os
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from django.utils.csp import CSP

import dashboard
from detector.vocabulary import Device
from sitesafety import environment

DATA_DIR = environment.data_dir()
SECRET_KEY = environment.secret_key(DATA_DIR)
DEVICE = environment.choice("SITESAFETY_DEVICE", *Device)
WEIGHTS_DIR = os.environ.get("SITESAFETY_WEIGHTS_DIR")
REDIS_URL = os.environ.get("REDIS_URL")
SITE_URL = os.environ.get("SITESAFETY_URL", "").rstrip("/")
VIDEO_DIR = os.environ.get("SITESAFETY_VIDEO_DIR")
CAPACITY = environment.number("SITESAFETY_CAPACITY")
METRICS_TOKEN = os.environ.get("SITESAFETY_METRICS_TOKEN", "").strip()
SMTP_URL = os.environ.get("SITESAFETY_SMTP_URL")

DATABASES = {"default": environment.database(DATA_DIR)}
MEDIA_ROOT = DATA_DIR / "media"
MEDIA_LIMIT_BYTES = environment.gigabytes("SITESAFETY_MEDIA_LIMIT_GB", 100)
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
    "axes",
    "ninja",  # serves the API reference's scripts from here
    "dashboard.accounts",
    "dashboard.audit",
    "dashboard.sites",
    "dashboard.cameras",
    "dashboard.zones",
    "dashboard.incidents",
    "dashboard.notifications",
    "dashboard.uploads",
    "dashboard.weights",
    "dashboard.reports",
    "dashboard.retention",
    "dashboard.api",
    "dashboard.live",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "sitesafety.urls"
TIME_ZONE = "UTC"

DASHBOARD_DIR = Path(dashboard.__file__).parent
LANGUAGE_CODE, LANGUAGES = "en", [("en", "English"), ("zh-hans", "简体中文")]
LOCALE_PATHS = [DASHBOARD_DIR / "locale"]
LANGUAGE_COOKIE_NAME, LANGUAGE_COOKIE_AGE = "sitesafety_language", 365 * 24 * 3600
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
                "dashboard.retention.pairing.context",
            ],
            "builtins": ["django.templatetags.i18n", "dashboard.wording"],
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
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By name and address together, so that one person's typing does not lock out a control room.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT, AXES_COOLOFF_TIME = 5, timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
MAILERS = {"default": environment.mailer(SMTP_URL or "smtp://localhost")}
DEFAULT_FROM_EMAIL = (
    os.environ.get("SITESAFETY_MAIL_FROM") or f"sitesafety@{urlsplit(SITE_URL).hostname}"
)
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "live"
# Cookies ignore the port, so other programs on this host would overwrite the usual names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "sitesafety_session", "sitesafety_csrf"
if SITE_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz)$"]
    SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# No link that leaves the page is built from the Host header, so any name that reaches the server will do.
ALLOWED_HOSTS = ["*"]
CSRF_TRUSTED_ORIGINS = (
    [f"{urlsplit(SITE_URL).scheme}://{urlsplit(SITE_URL).netloc}"] if SITE_URL else []
)
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:"],  # the icons of the API reference
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

CHANNEL_LAYERS = {
    "default": {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        # Redis' channels are shared by all of its databases, and so by other installations.
        "CONFIG": {
            "hosts": [REDIS_URL],
            "prefix": sha256(f"channels {SECRET_KEY}".encode()).hexdigest()[:12],
        },
    }
    if REDIS_URL
    else {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Kombu would otherwise wait for ever on a Redis that has vanished.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 10,
    "socket_connect_timeout": 5,
    "socket_keepalive": True,
}
CELERY_TASK_IGNORE_RESULT = True
CELERY_IMPORTS = ["sitesafety.worker.tasks"]
# Prefork children could not start the decoder and inference processes, and would only cost memory.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 2
CELERY_BEAT_SCHEDULER = "sitesafety.celery:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": every_s, "options": {"expires": every_s}}
    for task, every_s in {"sweep": 10, "tidy": 60}.items()
}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"},
        "json": {"()": "sitesafety.logs.JsonLines"},
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": environment.choice("SITESAFETY_LOG_FORMAT", "text", "json"),
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "sitesafety": {"level": "INFO"},
        "django": {"level": "ERROR"},
        # What these two say may quote a contact's address.
        "apprise": {"propagate": False},
        "urllib3": {"propagate": False},
    },
}
