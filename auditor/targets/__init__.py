"""The systems under audit, one file per kind."""

from contextlib import nullcontext

from auditor.clients.chat import open_chat
from auditor.clients.context import Opener
from auditor.targets.command import CommandTarget
from auditor.targets.http import HttpTarget
from auditor.targets.python import open_python
from auditor.targets.recorded import RecordedTarget

TARGETS: dict[str, Opener] = {
    "http": HttpTarget,
    "openai": open_chat,
    "anthropic": open_chat,
    "python": open_python,
    "command": lambda settings, context: nullcontext(CommandTarget(settings, context)),
    "recorded": lambda settings, context: nullcontext(RecordedTarget(settings, context)),
}
