from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from arena.display import markdown
from arena.text.folding import fold_of
from arena.text.markup import is_markdown

register = template.Library()


@register.filter
def as_prompt(text: str) -> SafeString:
    if is_markdown(text):
        return format_html('<div class="prose" lang="">{}</div>', markdown(text))
    return format_html('<div class="typed" lang="" dir="auto">{}</div>', text)


@register.filter
def as_question(text: str) -> SafeString:
    """Folded, if it is long."""
    if fold := fold_of(text):
        return render_to_string("parts/long_question.html", {"text": text, "fold": fold})
    return as_prompt(text)
