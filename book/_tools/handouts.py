"""Write the book's notebooks without their solutions: python book/_tools/handouts.py FOLDER"""

import shutil
import sys
from pathlib import Path

import nbformat

BOOK = Path(__file__).parents[1]


def write_handouts(folder: Path) -> None:
    """Keep the book's folders, and the pages that the notebooks link to."""
    for source in [*BOOK.glob("*.*"), *BOOK.glob("[a-z]*/*.*")]:
        target = folder / source.relative_to(BOOK)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.suffix == ".ipynb":
            notebook = nbformat.read(source, as_version=4)
            notebook.cells = [
                cell for cell in notebook.cells if "{solution}" not in cell.source
            ]
            nbformat.write(notebook, target)
        elif source.suffix == ".md" and source.name != "teaching.md":
            shutil.copy(source, target)


if __name__ == "__main__":
    write_handouts(Path(sys.argv[1]))
    print(f"The handouts are in {sys.argv[1]}.")
