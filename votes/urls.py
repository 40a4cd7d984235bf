from django.urls import URLPattern, URLResolver, include, path

from votes import views
from votes.fields.views import declined
from votes.giveaways import views as giveaways
from votes.importing.views import template
from votes.merging.views import merge
from votes.privacy.views import privacy
from votes.reasons.views import edit_reasons
from votes.reruns.views import run_again
from votes.retention.views import retention

in_arena: list[URLPattern | URLResolver] = [
    path("vote/", views.vote, name="vote"),
    path("battles/<uuid:battle_id>/vote/", views.cast, name="cast"),
    path("battles/<uuid:battle_id>/undo/", views.undo, name="undo"),
    path("vote/declined/", declined, name="declined"),
    path("my-votes/", views.who_wrote_what, name="reveal"),
    path("prompts/masked/", giveaways.hidden_names, name="masked_names"),
    path("prompts/giveaways/", giveaways.giveaways, name="giveaways"),
    path("prompts/giveaways/<int:answer_id>/", giveaways.decide, name="decide_giveaway"),
    path("models/merge/", merge, name="merge"),
    path("settings/reasons/", edit_reasons, name="edit_reasons"),
    path("settings/privacy/", privacy, name="privacy"),
    path("settings/privacy/retention/", retention, name="retention"),
    path("run-again/", run_again, name="run_again"),
    path("", include("votes.importing.urls")),
    path("", include("votes.judges.urls")),
    path("", include("votes.live.urls")),
    path("", include("votes.reminders.urls")),
    path("", include("votes.rubric.urls")),
    path("", include("votes.suggestions.urls")),
]

urlpatterns = [
    path("arenas/<str:slug>/", include(in_arena)),
    path("", include("votes.erasure.urls")),
    path("", include("votes.privacy.urls")),
    path("templates/<str:name>.csv", template, name="template"),
]
