"""Talks to other programs, for targets, judges and notifiers: HTTP, chat, subprocesses."""
