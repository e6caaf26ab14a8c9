"""`auditor compare`: whether one build is worse than another, query by query."""
