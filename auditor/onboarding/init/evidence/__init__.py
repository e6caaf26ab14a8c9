"""Finds where replies keep their passages, tool calls and tokens."""
