"""Renders standings, incidents and answers as HTML that needs no script and fetches nothing."""

from auditor.web.pages.documents import (
    audit_page,
    coverage_html,
    front_page,
    incident_page,
    refusal_page,
)
from auditor.web.pages.render import POLICY

__all__ = ["POLICY", "audit_page", "coverage_html", "front_page", "incident_page", "refusal_page"]
