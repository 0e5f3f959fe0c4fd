"""A small local MTurk that speaks the wire protocol, for rehearsals and tests. It keeps nothing and pays nobody."""

from qaeval.recruiters.mturk.standin.server import StandIn

__all__ = ["StandIn"]
