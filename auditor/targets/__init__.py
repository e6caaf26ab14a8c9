"""The systems under audit, one file per kind."""

from auditor.clients.chat import CHAT_PROTOCOLS
from auditor.clients.context import Opener
from auditor.targets.command import open_command
from auditor.targets.http import open_http
from auditor.targets.python import open_python
from auditor.targets.recorded import open_recorded

TARGETS: dict[str, Opener] = {
    "http": open_http,
    **CHAT_PROTOCOLS,
    "python": open_python,
    "command": open_command,
    "recorded": open_recorded,
}
