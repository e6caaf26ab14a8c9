"""Turns observations into windows, states and incidents, wherever they came from."""
