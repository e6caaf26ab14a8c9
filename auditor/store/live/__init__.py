"""The SQL of live traffic."""
