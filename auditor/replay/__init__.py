"""Replays a hold-out against its target: the one run loop, and the runs that use it."""
