"""The ratings worker always runs and serves no page, so it leaves out two large apps.

Neither has a table. Its scheduler only looks for the job worker's work, which may need them.
"""

from arena import settings
from arena.settings import *  # noqa: F403

_FOR_PAGES = ("ninja", "allauth.socialaccount.providers.openid_connect")
INSTALLED_APPS = [app for app in settings.INSTALLED_APPS if app not in _FOR_PAGES]
