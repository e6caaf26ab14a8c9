"""Checks that the passages which a bot retrieved support its answer."""
