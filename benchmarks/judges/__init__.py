"""How often the judges agree with the labels of public and model-written answers."""

from benchmarks.judges.rules import JUDGES, agreement, share_accepted

__all__ = ["JUDGES", "agreement", "share_accepted"]
