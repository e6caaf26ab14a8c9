"""Tells a Markdown code fence, which comes along when a file is copied out of a chat."""

import re

FENCE = re.compile(r"(`{3,}|~{3,}) ?[\w-]*")
FENCED = (
    "this is a Markdown code fence. Delete the lines that open and close it, and any text outside."
)
