"""Runs a page of the manual: each Python block is one cell."""

import re
from pathlib import Path

from IPython.utils.capture import capture_output

ROOT = Path(__file__).parents[1]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def run_examples(page, shell):
    shell.run_cell("import assoc_magic as am")
    for example in examples(page):
        with capture_output() as output:
            outcome = shell.run_cell(example)
        assert outcome.success, example + output.stdout + output.stderr
        assert "Traceback" not in output.stdout + output.stderr
