"""A small local Prolific, for rehearsals and tests. It keeps nothing and pays nobody."""

from qaeval.recruiters.prolific.standin.server import StandIn

__all__ = ["StandIn"]
