"""`auditor init`: makes a first config from a URL, a hold-out and the reply to one query."""
