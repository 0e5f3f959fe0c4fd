"""Tables and constraints. What can be done to them is in `qaeval.studies`."""

from qaeval.models.answers import Answer, AnswerGroup, Mark, MarkSource
from qaeval.models.crowd import Assignment, Participation, Slot, Worker
from qaeval.models.jobs import Job
from qaeval.models.marketplace import LedgerEntry, Submission
from qaeval.models.material import Document, Question, Summary, System
from qaeval.models.mturk import Hit
from qaeval.models.passing import StagedFile, Tally
from qaeval.models.study import Event, Halt, Member, Study, Team

__all__ = [
    "Answer",
    "AnswerGroup",
    "Assignment",
    "Document",
    "Event",
    "Halt",
    "Hit",
    "Job",
    "LedgerEntry",
    "Mark",
    "MarkSource",
    "Member",
    "Participation",
    "Question",
    "Slot",
    "StagedFile",
    "Study",
    "Submission",
    "Summary",
    "System",
    "Tally",
    "Team",
    "Worker",
]
