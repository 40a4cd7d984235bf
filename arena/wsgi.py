import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from arena.runtime.chunked import MeasuringBodies
from arena.runtime.fragments import OneFragmentAtATime

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "arena.settings")
application = MeasuringBodies(OneFragmentAtATime(get_wsgi_application()))
get_resolver().check()  # loads every view now, and not during the first request
gc.freeze()  # a full collection would walk all of that again, in the middle of a request
