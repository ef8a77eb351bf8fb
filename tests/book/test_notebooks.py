"""Stored outputs are compared by strict nbval, and the solutions are run after them."""

import re
import subprocess
import sys

import nbformat
import pytest
from handouts import write_handouts
from pages import CHAPTERS, NOTEBOOKS, PYTHON_BLOCK, ROOT, is_check, is_solution, name_of, read


def nbval(notebook, folder):
    nbformat.write(notebook, folder / "notebook.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-q", "--color=no"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def reasons_not_compared(notebook):
    """Each of these makes nbval pass a cell without comparing its output."""
    for number, cell in enumerate(notebook.cells):
        if cell.cell_type != "code":
            continue
        if not cell.execution_count:
            yield f"cell {number} has no execution count"
        if re.search(
            "nbval|raises-exception|PYTEST_VALIDATE", f"{cell.source}{cell.metadata}", re.I
        ):
            yield f"cell {number} has an nbval marker"
        if any(output.output_type == "error" for output in cell.outputs):
            yield f"cell {number} stores an error"


def solution_cells(notebook):
    """Each solution's code, and the demand that it passes the check that precedes it."""
    checks, code = [], []
    for cell in notebook.cells:
        if is_check(cell):
            call = cell.source[is_check(cell).start() :]
            checks.append(f"verdict = {call}\nassert verdict, verdict")
        elif is_solution(cell):
            code += PYTHON_BLOCK.findall(cell.source) + checks
            checks = []
    assert not checks, "a check has no solution after it"
    tags = {"tags": ["nbval-ignore-output"]}
    return [nbformat.v4.new_code_cell(source, metadata=tags) for source in code]


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    write_handouts(folder)
    return folder


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_outputs_and_solutions(path, handouts, tmp_path):
    """The handout has the notebook's code and outputs, so one run serves for both."""
    notebook, handout = read(path), read(handouts / path.relative_to(ROOT / "book"))
    assert list(reasons_not_compared(notebook)) == []
    assert handout.cells == [cell for cell in notebook.cells if not is_solution(cell)]
    assert all(
        cell.source.startswith(":::{solution}") for cell in filter(is_solution, notebook.cells)
    )
    assert all(cell.source.endswith(":::") for cell in filter(is_solution, notebook.cells))
    handout.cells += solution_cells(notebook)
    result = nbval(handout, tmp_path)
    assert result.returncode == 0, result.stdout


def test_a_changed_digit_fails_and_a_missing_count_is_noticed(tmp_path):
    output = nbformat.v4.new_output("stream", name="stdout", text="0.334\n")
    cell = nbformat.v4.new_code_cell("print(round(1 / 3, 3))", execution_count=1, outputs=[output])
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata=read(NOTEBOOKS[0]).metadata)
    assert "0.333" in nbval(notebook, tmp_path).stdout
    assert nbval(notebook, tmp_path).returncode == 1
    cell.execution_count = None
    assert list(reasons_not_compared(notebook)) == ["cell 0 has no execution count"]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name_of)
def test_only_text_is_stored_and_the_book_lists_the_notebook(path):
    outputs = [output for cell in read(path).cells for output in cell.get("outputs", [])]
    assert {kind for output in outputs for kind in output.get("data", ())} <= {"text/plain"}
    assert all(output.get("name") != "stderr" for output in outputs)
    assert "<Figure" not in str(outputs), "use pi.show, so that the figure has alt text"
    assert path.relative_to(ROOT).with_suffix("").as_posix() in (ROOT / "_toc.yml").read_text()


@pytest.mark.parametrize("path", CHAPTERS, ids=name_of)
def test_a_chapter_has_its_parts(path):
    cells = read(path).cells
    text = "\n".join(cell.source for cell in cells)
    assert re.findall("^## (.*)", text, re.MULTILINE)[-3:] == [
        "Summary",
        "Exercises",
        "Further reading",
    ]
    solutions = [cell for cell in cells if is_solution(cell)]
    assert text.count("{exercise}") == len(solutions) >= 5
    assert all(":class: dropdown" in cell.source for cell in solutions)
    assert len(list(filter(is_check, cells))) >= 2
    assert "pi.explore(" in text
