"""The package, installed away from the checkout, runs the README's example."""

import doctest
import os
import shutil
import subprocess
import sys

import pytest
from pages import PYTHON_BLOCK, ROOT


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_the_readme_example_runs_when_installed(route, tmp_path):
    copy, target = tmp_path / "copy", tmp_path / "installed"
    shutil.copytree(ROOT / "predinf_lite", copy / "predinf_lite")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, copy)
    if route == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", copy, cwd=tmp_path)
        source = next(tmp_path.glob("*.whl"))
    else:
        for step in ("init", "add .", "-c user.name=test -c user.email=test commit -m test"):
            run("git", *step.split(), cwd=copy)
        source = f"git+{copy.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", target, source)

    example = PYTHON_BLOCK.search((ROOT / "README.md").read_text("utf-8")).group(1)
    assert doctest.DocTestParser().get_examples(example)
    extra = f">>> pi.plots.use_style(); pi.__file__.startswith({str(target)!r})\nTrue\n"
    (tmp_path / "example.txt").write_text(example + extra, "utf-8")
    environment = os.environ | {"PYTHONPATH": str(target), "PYTHONUTF8": "1"}
    run(sys.executable, "-m", "doctest", "example.txt", cwd=tmp_path, env=environment)
