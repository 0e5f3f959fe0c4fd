from urllib.parse import urlencode

from django import template
from django.utils.html import format_html

from qaeval.formats.output.typeset import Cell

register = template.Library()


@register.simple_tag
def linked(cell: Cell, answers_url: str) -> str:
    """`answers_url` ends in ? or &."""
    if not answers_url or cell.answers is None:
        return cell.text
    return format_html('<a href="{}{}">{}</a>', answers_url, urlencode(cell.answers, doseq=True), cell.text)
