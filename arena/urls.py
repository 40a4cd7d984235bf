from django.urls import include, path

from arena.reminders.views import opt_out

handler400 = "arena.languages.error_pages.bad_request"
handler403 = "arena.languages.error_pages.permission_denied"
handler404 = "arena.languages.error_pages.page_not_found"
handler500 = "arena.operations.server_error.server_error"

urlpatterns = [
    # Routes are tried in order, and nearly every request is a vote or a leaderboard's poll.
    path("", include("votes.urls")),
    path("", include("ratings.urls")),
    path("", include("arena.accounts.urls")),
    path("api/v1/", include("arena.api.urls")),
    path("", include("arena.contests.urls")),
    path("", include("arena.generation.urls")),
    path("", include("arena.groups.urls")),
    path("", include("arena.jobs.urls")),
    path("", include("arena.languages.urls")),
    path("", include("arena.notices.urls")),
    path("no-mail/<str:token>/", opt_out, name="opt_out"),
]
