"""`auditor memorization`: tells whether the target has learned the hold-out."""
