"""`auditor explain`: what changed in an audit, and when."""
