"""The settings of each kind of judge."""

from typing import Any, Literal

from auditor.settings.secrets import Secrets
from auditor.settings.section import Section
from auditor.settings.targets import LiveTarget


class BaseJudge(Section):
    def setup(self, secrets: Secrets) -> dict[str, Any]:
        """How answers are judged. As for a target, defaults, limits and secrets are left out."""
        return self.model_dump(exclude_defaults=True)

    def columns(self) -> set[str]:
        """The hold-out's columns that this judge reads, beside the query and the reference."""
        return set()

    def paid_endpoint(self) -> LiveTarget | None:
        """The model that it asks, whose requests count toward the daily cap."""
        return None


class JudgeSettings(BaseJudge):
    type: Literal["match", "exact"] = "match"


DEFAULT_JUDGE = JudgeSettings()
