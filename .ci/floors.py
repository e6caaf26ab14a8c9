"""Prints pip constraints that hold each of the package's dependencies at its lowest version."""

import re
import sys
import tomllib
from pathlib import Path

REQUIREMENT = re.compile(r"(?P<name>[\w.-]+)(\[.*\])?>=(?P<floor>[\w.]+)(,.*)?")


def main() -> None:
    project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
    extras = [needs for name, needs in project["optional-dependencies"].items() if name != "dev"]
    for needs in [project["dependencies"], *extras]:
        for requirement in needs:
            if not (found := REQUIREMENT.fullmatch(requirement)):
                sys.exit(f"pyproject.toml: `{requirement}` has no floor. Write NAME>=VERSION")
            print(f"{found['name']}=={found['floor']}")


if __name__ == "__main__":
    main()
