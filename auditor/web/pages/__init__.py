"""Renders the pages as HTML that works without its script, and fetches nothing from elsewhere."""

from auditor.web.pages.documents import (
    audit_page,
    coverage_html,
    front_page,
    incident_page,
    refusal_page,
)
from auditor.web.pages.doing import activity_page, review_page, unsaved_page
from auditor.web.pages.render import SERVED_POLICY

__all__ = [
    "SERVED_POLICY",
    "activity_page",
    "audit_page",
    "coverage_html",
    "front_page",
    "incident_page",
    "refusal_page",
    "review_page",
    "unsaved_page",
]
