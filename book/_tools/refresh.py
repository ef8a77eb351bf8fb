"""Run notebooks and store their text outputs: python book/_tools/refresh.py NOTEBOOK...

A draft in MyST Markdown can stand in for the notebook's cells, with --from DRAFT.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode

SOLUTION = re.compile(r"(^:::\{solution}.*?^:::$)", re.DOTALL | re.MULTILINE)
CHECK_HEADING = (
    "# Run this cell to check your attempt. Unfolding it shows the answer.\n"
)
METADATA = {
    "kernelspec": {
        "display_name": "Python 3",
        "language": "python",
        "name": "python3",
    },
    "language_info": {"name": "python"},
}


def separate_solutions(notebook: NotebookNode) -> None:
    """Give each solution a cell of its own, so that a handout can leave it out."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            parts = filter(None, map(str.strip, SOLUTION.split(cell.source)))
            cells += map(nbformat.v4.new_markdown_cell, parts)
        else:
            cells.append(cell)
    notebook.cells = cells


def fold_checks(notebook: NotebookNode) -> None:
    """A check holds the answer, and JupyterLab shows a folded cell's first line."""
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.source.startswith("pi.check("):
            cell.source = CHECK_HEADING + cell.source
            cell.metadata.tags = ["hide-input", "check"]


def keep_text_only(notebook: NotebookNode) -> None:
    """Leave what nbval compares, and nothing that differs from run to run."""
    notebook.metadata = nbformat.from_dict(METADATA)
    notebook.nbformat_minor = 5
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        tags = cell.metadata.get("tags", [])
        cell.metadata = nbformat.from_dict({"tags": tags} if tags else {})
        if "hide-input" in tags:  # the site reads the tag, and JupyterLab reads this
            cell.metadata.jupyter = {"source_hidden": True}
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data, output.metadata = (
                    {"text/plain": output.data["text/plain"]},
                    {},
                )


def refresh(path: Path, draft: Path | None = None) -> None:
    notebook = (
        jupytext.read(draft, fmt="md:myst")
        if draft
        else nbformat.read(path, as_version=4)
    )
    began = time.perf_counter()
    NotebookClient(notebook, kernel_name="python3", coalesce_streams=True).execute(
        cwd=path.parent
    )
    separate_solutions(notebook)
    fold_checks(notebook)
    keep_text_only(notebook)
    nbformat.write(notebook, path)
    subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--quiet", path], check=True
    )
    print(f"{path}: ran in {time.perf_counter() - began:.0f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--from", dest="draft", type=Path)
    arguments = parser.parse_args()
    if arguments.draft and len(arguments.notebooks) > 1:
        parser.error("--from takes one notebook")
    os.environ["PREDINF_QUIET"] = "1"
    for notebook_path in arguments.notebooks:
        refresh(notebook_path, arguments.draft)
