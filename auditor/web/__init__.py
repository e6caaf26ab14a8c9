"""Answers over HTTP: the routes, who may see the pages, what they read and how they look."""
