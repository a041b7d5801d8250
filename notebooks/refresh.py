"""Run tutorials and save their outputs, without widget state. With no arguments, run them all."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

TUTORIALS = sorted(Path(__file__).parent.glob("*.ipynb"))
_WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(path: Path) -> nbformat.NotebookNode:
    """The notebook, run in an empty folder. Of a panel, only its still copy is kept."""
    notebook = nbformat.read(path, as_version=4)
    with TemporaryDirectory() as folder:
        client = NotebookClient(notebook, store_widget_state=False, record_timing=False)
        client.execute(cwd=folder)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _is_lasting(output)]
    return notebook


def _is_lasting(output: nbformat.NotebookNode) -> bool:
    """Not a widget, a finished progress bar, or Java's log."""
    data = output.get("data", {})
    return _WIDGET not in data and data != {"text/plain": ""} and output.get("name") != "stderr"


if __name__ == "__main__":
    for tutorial in map(Path, sys.argv[1:] or TUTORIALS):
        nbformat.write(executed(tutorial), tutorial)
