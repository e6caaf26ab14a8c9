"""The settings of each kind of check."""

from typing import Literal

from auditor.settings.judges import LocalModels, Text
from auditor.settings.section import Name, Section


class GroundedSettings(LocalModels, Section):
    type: Literal["grounded"]
    column: Name | None = None
    decline_phrases: list[Text] = []
