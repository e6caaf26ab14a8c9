"""Fixes a hold-out without touching its file. The fixes are stored, listed and exported."""

from auditor.review.fixes.adding import add_query
from auditor.review.fixes.exporting import export_fixed
from auditor.review.fixes.listing import ListedFix, list_fixes
from auditor.review.fixes.rows import accept, flag, why_not_accept

__all__ = [
    "ListedFix",
    "accept",
    "add_query",
    "export_fixed",
    "flag",
    "list_fixes",
    "why_not_accept",
]
