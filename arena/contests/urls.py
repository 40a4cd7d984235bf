from django.urls import include, path

from arena.contests.attachments.views import attachment, attachment_text
from arena.contests.views import arenas, contestants, overview, prompts, settings
from arena.contests.views.archive import archive, bring_back
from arena.contests.views.closing_date import closing_date
from arena.contests.views.decision_settings import decision_settings
from arena.contests.views.prompt_list import prompt_list

in_arena = [
    path("", overview.overview, name="arena"),
    path("settings/", settings.settings, name="arena_settings"),
    path("settings/decision/", decision_settings, name="decision_settings"),
    path("open/", overview.open_arena, name="open_arena"),
    path("close/", overview.close_arena, name="close_arena"),
    path("archive/", archive, name="archive"),
    path("bring-back/", bring_back, name="bring_back"),
    path("closing-date/", closing_date, name="closing_date"),
    path("prompts/", prompt_list, name="prompts"),
    path("prompts/new/", prompts.new_prompt, name="new_prompt"),
    path("prompts/<int:prompt_id>/", prompts.edit_prompt, name="edit_prompt"),
    path("prompts/<int:prompt_id>/status/", prompts.set_prompt_status, name="prompt_status"),
    path("prompts/<int:prompt_id>/answers/", prompts.prompt_answers, name="prompt_answers"),
    path("attachments/<slug:digest>/", attachment, name="attachment"),
    path("attachments/<slug:digest>/text/", attachment_text, name="attachment_text"),
    path("models/", contestants.contestant_list, name="contestants"),
    path("models/<int:contestant_id>/rename/", contestants.rename, name="rename_contestant"),
    path("models/<int:contestant_id>/pause/", contestants.pause, name="pause_contestant"),
]
urlpatterns = [
    path("", arenas.home, name="home"),
    path("new-arena/", arenas.new_arena, name="new_arena"),
    path("arenas/<str:slug>/", include(in_arena)),
]
