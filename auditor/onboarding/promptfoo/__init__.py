"""Turns a promptfoo config into a config and a hold-out. It runs no script and sends no request."""
