"""Every column that can hold text, by what becomes of it in an erasure."""

from django.apps import apps
from django.db import models

_KINDS = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
# Django's and allauth's own tables are about accounts, apart from unread messages in sessions.
_OUR_PACKAGES = ("arena.", "votes.", "ratings.")


def _columns(**by_table):
    return {f"{table}.{name}" for table, names in by_table.items() for name in names.split()}


ERASED = _columns(
    accounts_auditentry="action",
    contests_answer="turns",
    contests_attachment="name text data",
    contests_givenlabel="value",
    contests_prompt="key turns instructions reference history note expected attachments "
    "tags family",
    generation_callrecord="last_live_error",
    generation_failure="reason",
    generation_unfinishedanswer="replies",
    jobs_job="title report result",
    judges_judgeverdict="error reasons",
    ratings_finding="data",
    votes_batch="name",
    votes_exclusion="reason",
    votes_giveawayreport="note",
    votes_livebattle="attachments",
    votes_liveturn="prompt replies",
    votes_preparedanswer="text html",
    votes_suggestion="task reworded_task own_answer attachments",
    votes_upload="name compressed",
    votes_vote="comment",
)
"""They hold tasks, answers or what people wrote. tests/whole/test_erasing.py plants in each."""

ERASED_WITHOUT_A_MARKER = _columns(
    contests_answer="fingerprint",
    contests_attachment="digest media_type",
    contests_prompt="fingerprint long_source",
    generation_unfinishedanswer="asked_with",
    jobs_job="stage",
    ratings_finding="key",
    votes_liveturn="growing",
    votes_preparedanswer="code names task",
    votes_upload="mapping encoding winners",
)
"""They are erased too, but hold a hash, a file's headings, or text only while a job runs."""

ERASED_WITH_THE_ARENA = _columns(
    accounts_auditentry="token_name",
    benchmarks_protocolresult="protocol scale agreement perplexity efficiency",
    contests_answer="finish_reason version",
    contests_arena="slug name description currency aliases reasons weights time_zone",
    contests_contestant="name former_names model_id system_prompt effort extra_fields body "
    "answer_path",
    contests_givenlabel="label",
    contests_prompt="category difficulty",
    groups_categorylimit="category",
    groups_declinedcategory="category",
    groups_group="name claim",
    groups_roll="members",
    jobs_job="arguments",
    judges_instructions="text",
    judges_judge="name model_id",
    notices_channel="service encrypted_address events language",
    notices_notice="occasion problem",
    ratings_refresh="version error",
    ratings_snapshot="controlled raw",
    reminders_mail="address language occasion reason",
    reminders_mailplan="language",
    reminders_optout="digest",
    scores_compute="model family",
    scores_link="model",
    scores_perplexity="model corpus source protocol",
    scores_score="model benchmark source protocol",
    scores_scoreset="anchor anchors",
    votes_batch="digest",
    votes_categoryschedule="spellings contestant_ids weights lot",
    votes_criterion="name",
    votes_exclusion="voter_label",
    votes_schedule="contestant_ids weights lot",
    votes_vote="voter_label reasons",
)
"""Settings, names and figures, which the results need for as long as there is an arena."""

OF_NO_ARENA = _columns(
    accounts_apitoken="name digest",
    accounts_removedaddress="digest",
    accounts_user="email password language",
    generation_endpoint="name service url encrypted_key encrypted_headers encrypted_aws",
    operations_heartbeat="name",
    ratings_spending="name",
    operations_keyprint="name digest",
)
"""They hold no task, answer or comment."""


def text_columns():
    """A column with a fixed set of choices is left out."""
    return {
        f"{model._meta.db_table}.{field.column}"
        for model in apps.get_models()
        if model.__module__.startswith(_OUR_PACKAGES)
        for field in model._meta.concrete_fields
        if isinstance(field, _KINDS) and not field.choices
    }
