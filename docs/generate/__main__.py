"""Writes each generated file that is stale, or only those whose path holds an argument."""

import sys

from docs.generate import ROOT, generated_files

for name, generate in generated_files().items():
    if not sys.argv[1:] or any(wanted in name for wanted in sys.argv[1:]):
        path, text = ROOT / name, generate()
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")
            print(f"Wrote {name}")
