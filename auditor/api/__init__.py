"""The Python API, and the steps that it shares with the commands."""
