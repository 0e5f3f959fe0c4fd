"""The XML documents that travel inside MTurk's JSON."""

from collections.abc import Mapping
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException, ElementTree

_SCHEMAS = "http://mechanicalturk.amazonaws.com/AWSMechanicalTurkDataSchemas/"
_QUESTION = _SCHEMAS + "2006-07-14/ExternalQuestion.xsd"
_ANSWERS = _SCHEMAS + "2005-10-01/QuestionFormAnswers.xsd"


def external_question(url: str) -> str:
    """A frame height of 0 lets the frame fill the window."""
    return (
        f'<ExternalQuestion xmlns="{_QUESTION}"><ExternalURL>{escape(url)}</ExternalURL>'
        "<FrameHeight>0</FrameHeight></ExternalQuestion>"
    )


def external_url(question: str) -> str:
    """The URL of an ExternalQuestion, or nothing if this isn't one."""
    try:
        root = ElementTree.fromstring(question)
    except (ElementTree.ParseError, DefusedXmlException):
        return ""
    complete = root.tag == f"{{{_QUESTION}}}ExternalQuestion" and root.find(f"{{{_QUESTION}}}FrameHeight") is not None
    return root.findtext(f"{{{_QUESTION}}}ExternalURL", "") if complete else ""


def form_answers(fields: Mapping[str, str]) -> str:
    answers = "".join(
        f"<Answer><QuestionIdentifier>{escape(name)}</QuestionIdentifier><FreeText>{escape(text)}</FreeText></Answer>"
        for name, text in fields.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><QuestionFormAnswers xmlns="{_ANSWERS}">{answers}</QuestionFormAnswers>'
    )


def form_fields(answers: str) -> dict[str, str]:
    """The fields that a worker's browser posted. A worker controls them, so nonsense reads as no fields."""
    try:
        root = ElementTree.fromstring(answers)
    except (ElementTree.ParseError, DefusedXmlException):
        return {}
    return {a.findtext("{*}QuestionIdentifier", ""): a.findtext("{*}FreeText", "") for a in root.findall("{*}Answer")}
