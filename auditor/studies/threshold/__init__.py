"""`auditor threshold`: the confidence below which the target should decline."""
