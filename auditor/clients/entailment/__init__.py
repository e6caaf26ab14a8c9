"""A local model that says whether one text follows from another.

Importing this costs little: NumPy, the tokenizer and the hub's client load when first needed.
"""

from auditor.clients.entailment.folder import ModelFolder, read_folder
from auditor.clients.entailment.hub import ENGLISH, MULTILINGUAL, HubModel, fetch
from auditor.clients.entailment.worker import Pair, Scores, score

__all__ = [
    "ENGLISH",
    "MULTILINGUAL",
    "HubModel",
    "ModelFolder",
    "Pair",
    "Scores",
    "fetch",
    "read_folder",
    "score",
]
