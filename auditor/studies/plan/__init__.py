"""`auditor plan`: the queries that a proof takes, and the time to a page."""
