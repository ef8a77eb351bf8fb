"""Where the book's files are, and what its notebooks contain."""

import re
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]
SITE = ROOT / "_build" / "html"
NOTEBOOKS = sorted([*ROOT.glob("book/*.ipynb"), *ROOT.glob("book/[a-z]*/*.ipynb")])
CHAPTERS = [path for path in NOTEBOOKS if path.stem[0].isdigit()]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def read(path):
    return nbformat.read(path, as_version=4)


def page_of(source):
    return SITE / source.relative_to(ROOT).with_suffix(".html")


def name_of(path):
    return path.stem


def is_solution(cell):
    return cell.cell_type == "markdown" and "{solution}" in cell.source


def is_check(cell):
    return cell.cell_type == "code" and re.search(r"^pi\.check\(", cell.source, re.MULTILINE)


def count_sliders(path):
    code = [cell.source for cell in read(path).cells if cell.cell_type == "code"]
    return sum(source.count("pi.explore(") for source in code)
