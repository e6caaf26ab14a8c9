"""`auditor canary`: plants random codes, and sees whether the target has read them."""
