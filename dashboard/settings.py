"""Settings. The defaults suit one person on one machine; docs/deploy.md lists the variables that change them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from dashboard.pages.fingerprint import fingerprint, package_folder
from memory_core import data_folder

env = environ.Env()
PACKAGE = Path(__file__).resolve().parent

DEBUG = False
SECRET_KEY_IS_GENERATED = not env.str("LAPSE_SECRET_KEY", "")
SECRET_KEY = data_folder.secret("secret_key") if SECRET_KEY_IS_GENERATED else env.str("LAPSE_SECRET_KEY")

# The address that people use, where it is not the one that the server listens on.
PUBLIC_URL = env.str("LAPSE_PUBLIC_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.list("LAPSE_ALLOWED_HOSTS", default=[])]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(urlsplit(PUBLIC_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Whose X-Forwarded-For and X-Forwarded-Proto are believed.
TRUSTED_PROXIES = env.list("LAPSE_TRUSTED_PROXIES", default=["127.0.0.1", "::1"])
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https://")
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "lapse_session", "lapse_csrf"

INSTALLED_APPS = [
    "dashboard",
    "dashboard.accounts",
    "dashboard.agent_sessions",
    "dashboard.alerts",
    "dashboard.findings",
    "dashboard.ingest",
    "dashboard.search",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "dashboard.health.healthz",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "dashboard.pages.middleware.content_security_policy",
    "dashboard.pages.middleware.Assets",
    "dashboard.pages.middleware.remember_project",
    "dashboard.health.DatabaseGate",
    "dashboard.middleware.api_problems",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "dashboard.urls"
ASGI_APPLICATION = "dashboard.asgi.application"
LOGIN_URL = "sign-in"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
TEMPLATES: list[dict[str, Any]] = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel holds the templates inside the package, and a checkout beside it.
        "DIRS": [PACKAGE / "templates", PACKAGE.parent / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "dashboard.pages.frame.context",
            ],
            "builtins": ["django.templatetags.static", "dashboard.pages.tags"],
        },
    }
]

# Files are served from the installed packages, so nothing has to be collected.
_plotly = package_folder("plotly") / "package_data"
_htmx = package_folder("django_htmx") / "static" / "django_htmx"
STATIC_URL = f"/static/{fingerprint(PACKAGE / 'static', _plotly / 'plotly.min.js', _htmx / 'htmx-2.min.js')}/"
STATICFILES_DIRS = [("plotly", _plotly)]
WHITENOISE_USE_FINDERS = True

DATABASES: dict[str, dict[str, Any]]
if env.str("LAPSE_DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("LAPSE_DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": data_folder.private_file("lapse.sqlite3")}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 10,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        "PRAGMA journal_size_limit=4194304",
    }
else:
    # Each side notices within seconds that the other has vanished, so no thread waits and no lock is held for ever.
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 3,
        "keepalives_idle": 5,
        "keepalives_interval": 2,
        "keepalives_count": 5,
        "tcp_user_timeout": 15_000,
        "options": "-c tcp_keepalives_idle=5 -c tcp_keepalives_interval=2 -c tcp_keepalives_count=5"
        " -c idle_in_transaction_session_timeout=60s",
    } | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = env.str("LAPSE_REDIS_URL", "")
REDIS_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5, "health_check_interval": 10}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}}
CELERY_BROKER_URL = "memory://localhost/"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"polling_interval": 0.02}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, **REDIS_OPTIONS}], "prefix": "lapse"},
    }
    CELERY_BROKER_URL = REDIS_URL
    # Left to itself, Celery would not check the certificate.
    CELERY_BROKER_USE_SSL = REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": "required"}
    CELERY_BROKER_TRANSPORT_OPTIONS = {"global_keyprefix": "lapse:", **REDIS_OPTIONS}
CELERY_TASK_DEFAULT_QUEUE = "analysis"
CELERY_TASK_ROUTES = {
    "dashboard.agent_sessions.*": {"queue": "upkeep"},
    "dashboard.alerts.tasks.dispatch": {"queue": "dispatch"},
    "dashboard.alerts.tasks.deliver": {"queue": "deliveries"},
}
CELERY_TASK_IGNORE_RESULT = True
# Tasks are only wake-ups, and the sweep sends a lost one again.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# With a limit, a worker outside Celery's event loop would wait seconds before it took more.
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "analysis": {"task": "dashboard.findings.tasks.sweep", "schedule": 1, "options": {"expires": 2}},
    "alerts": {"task": "dashboard.alerts.tasks.dispatch", "schedule": 1, "options": {"expires": 2}},
    "clean-up": {"task": "dashboard.agent_sessions.tasks.clean_up", "schedule": 600, "options": {"expires": 600}},
}

ALLOW_PRIVATE_TARGETS = env.bool("LAPSE_ALLOW_PRIVATE_TARGETS", False)
EMAIL_HOST, EMAIL_TIMEOUT = "", 10
DEFAULT_FROM_EMAIL = env.str("LAPSE_EMAIL_FROM", "lapse@localhost")
if env.str("LAPSE_EMAIL_URL", ""):
    globals().update(env.email_url("LAPSE_EMAIL_URL"))

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain"},
        "none": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Django's warnings for 4xx answers hold the path, which may be a sign-in link.
        "django": {"handlers": [], "level": "ERROR"},
        # These would log the URLs of alert targets, which hold credentials.
        **{name: {"handlers": ["none"], "propagate": False} for name in ("apprise", "urllib3")},
    },
}
