"""Runs the named areas, or all. AREA.NAME runs one function `bench_NAME` of benchmarks/AREA.py."""

import importlib
import sys
from pathlib import Path

from harness import row

areas = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef bench_" in path.read_text())
row("Work", "mvault", "Beside", "Ratio", "Target")
row(*["---"] * 5)
for wanted in sys.argv[1:] or areas:
    area, _, name = wanted.partition(".")
    if area not in areas:
        sys.exit(f"There is no benchmark '{area}'. Choose from: {', '.join(areas)}.")
    for title, function in list(vars(importlib.import_module(area)).items()):
        if title == f"bench_{name}" or (not name and title.startswith("bench_")):
            function()
