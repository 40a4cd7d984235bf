from arena.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.site.bare.urls"
