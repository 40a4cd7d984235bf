from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF
from django.http.request import split_domain_port

from arena.runtime import config
from arena.runtime.data_dir import create_data_dir
from arena.runtime.network import authorities

# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

ARENA_DATA_DIR = create_data_dir()
ARENA_DEMO = config.flag("ARENA_DEMO")
ARENA_ENCRYPTION_KEY = config.key("ARENA_ENCRYPTION_KEY")
ARENA_LOG_ERROR_MESSAGES = config.flag("ARENA_LOG_ERROR_MESSAGES")
ARENA_METRICS_TOKEN = config.secret("ARENA_METRICS_TOKEN")
ARENA_JOB_HANDLERS = {
    "preview": "votes.importing.previews.run_preview",
    "undo": "votes.importing.undoing.run_undo",
    "judging": "votes.judges.runs.run_judging",
    "import": "votes.importing.jobs.run_import",
    "generation": "arena.generation.runs.run_generation",
    "gate": "ratings.gate.running.run_gate",
    "live": "votes.live.replies.run_replies",
    "erasure": "ratings.erasing.run_erasure",
}

DEBUG = config.flag("ARENA_DEBUG")
SECRET_KEY = config.key("ARENA_SECRET_KEY")

_address = config.public_address()
ARENA_URL = _address.geturl() if _address else ""
ALLOWED_HOSTS = [*config.LOOPBACK_HOSTS]
if _address:
    ALLOWED_HOSTS.append(split_domain_port(_address.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [ARENA_URL]
if ARENA_URL.startswith("https:"):  # then there is a proxy: see `middleware.behind_proxy`
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = 1

authorities.check_file()

_mail = config.mail()
globals().update(_mail)
ARENA_SENDS_MAIL = bool(_mail)

INSTALLED_APPS = [
    "arena.accounts",
    "arena.contests",
    "arena.generation",
    "arena.groups",
    "arena.jobs",
    "arena.notices",
    "arena.operations",
    "arena.reminders",
    "arena.scores",
    "votes",
    "votes.judges",
    "ratings",
    "ratings.benchmarks",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "ninja",
    "template_partials",
]
MIDDLEWARE = [
    "arena.operations.health.answer_probes",
    "arena.middleware.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "arena.middleware.never_store",
    "arena.middleware.refuse_nul",
    "arena.operations.held_lock.keep_threads_free",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "arena.languages.choosing.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "arena.accounts.audit.middleware",
    "django_htmx.middleware.HtmxMiddleware",
    "arena.middleware.redirect_whole_page",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "arena.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "template_partials.templatetags.partials",
                "arena.display",
                "ratings.templatetags.ratings",
            ],
        },
    }
]
FORM_RENDERER = "arena.web.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True

DATABASES = {"default": {**config.database(), "CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# The cache holds only the sign-in rate limits, which must outlast a restart.
CACHES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if _redis_url := config.redis_url():
    CELERY_BROKER_URL = _redis_url
    _timeouts = {"socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_TRANSPORT_OPTIONS = {**_timeouts, "max_retries": 0}
    CACHES = {
        "default": {
            "BACKEND": "arena.operations.cache.RedisOrMemoryCache",
            "LOCATION": CELERY_BROKER_URL,
            "OPTIONS": _timeouts,
        }
    }
else:
    CELERY_BROKER_TRANSPORT = "arena.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(ARENA_DATA_DIR / "queue")}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
            "LOCATION": ARENA_DATA_DIR / "cache",
            "OPTIONS": {"MAX_ENTRIES": 10_000},
        }
    }
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en"
LANGUAGES = [
    ("en", "English"),
    ("de", "Deutsch"),
    ("es", "Español"),
    ("fr", "Français"),
    ("ja", "日本語"),
]
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
LANGUAGE_COOKIE_NAME = "arena_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_HTTPONLY = True
LANGUAGE_COOKIE_SAMESITE = "Lax"

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["arena.accounts.sessions.AuthenticationBackend"]
SESSION_ENGINE = "arena.accounts.sessions"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "arena.accounts.adapter.InvitationOnlyAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_RATE_LIMITS = {"forgot_password": "5/m/ip"}
PASSWORD_RESET_TIMEOUT = 24 * 3600

_provider = config.sign_on_provider()
ARENA_SSO = _provider["name"] if _provider else ""
ARENA_SSO_DOMAINS = (
    config.text("ARENA_OIDC_DOMAINS").lower().replace(",", " ").replace("@", " ").split()
)
ARENA_SSO_ROLE = config.choice("ARENA_OIDC_ROLE", ["voter", "viewer", "none"], "voter").replace(
    "none", ""
)
ARENA_SSO_GROUPS_CLAIM = config.text("ARENA_OIDC_GROUPS_CLAIM", "groups")
ARENA_SSO_TRUSTS_UNVERIFIED_EMAIL = config.flag("ARENA_OIDC_TRUST_UNVERIFIED_EMAIL")
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_provider] if _provider else []}}
SOCIALACCOUNT_ADAPTER = "arena.accounts.single_sign_on.CompanyAdapter"
# The policy's form-action would stop a form that ends up at the provider, so it is a link.
SOCIALACCOUNT_LOGIN_ON_GET = True

# Browsers share cookies across ports, and the demo may run beside a real installation.
SESSION_COOKIE_NAME = "arena_demo_session" if ARENA_DEMO else "arena_session"
MESSAGE_STORAGE = "arena.languages.messages.MessagesWithLanguage"
# Room for the longest prompt in any script, percent-encoded.
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024 * 1024
FILE_UPLOAD_HANDLERS = [
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "arena.runtime.uploads.NamelessFileUploadHandler",
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# A message that cannot be sent is not worth a wait: the sweep sends it later.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_IMPORTS = [
    "arena.accounts.tasks",
    "arena.contests.tasks",
    "arena.jobs.tasks",
    "arena.operations.tasks",
    "arena.notices.tasks",
    "votes.importing.tasks",
    "votes.erasure.tasks",
    "votes.reminders.tasks",
    "votes.retention.tasks",
    "ratings.tasks",
]
# Refits have a queue and a worker of their own, so that slow jobs cannot starve them.
CELERY_TASK_DEFAULT_QUEUE = "jobs"
CELERY_TASK_ROUTES = {
    "ratings.tasks.refit_stale": {"queue": "ratings"},
    "votes.importing.tasks.empty_log": {"queue": "ratings"},  # not worth starting the job worker
}
# Seconds between the scheduler's looks for work: see `arena.jobs.scheduler`.
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    task: {"task": task, "schedule": seconds, "options": {"expires": 10}}
    for task, seconds in [
        ("ratings.tasks.refit_stale", 0.5),
        ("ratings.tasks.study_stale", 1.5),
        ("ratings.benchmarks.tasks.fit_stale", 2),
        ("ratings.tasks.prepare_answers", 5),
        ("arena.jobs.tasks.sweep", 3),
        ("arena.notices.tasks.send_notices", 10),
        ("ratings.tasks.announce_safe_choices", 20),
        ("arena.contests.tasks.close_due", 5),
        ("votes.reminders.tasks.send_mail", 5),
        ("arena.accounts.tasks.clear_expired_sessions", 60),
        ("votes.importing.tasks.erase_abandoned_uploads", 300),
        ("votes.importing.tasks.empty_log", 300),
        ("votes.erasure.tasks.resume_erasures", 300),
        ("arena.operations.tasks.scrub_if_owed", 180),
        ("votes.retention.tasks.erase_due_texts", 60),
    ]
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "arena.operations.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "filters": {"outages": {"()": "arena.operations.logs.OutagesOnceAMinute"}},
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # Django would warn of each 404.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
