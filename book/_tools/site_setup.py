"""A Sphinx extension: the few things that the static site needs done differently."""

import os
from typing import Any

from sphinx.application import Sphinx


def drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The book does not use Thebe, whose script is emitted twice and then throws."""
    scripts = context.get("script_files", [])
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename} {s.attributes}".lower()]


def setup(app: Sphinx) -> dict[str, bool]:
    # The kernels inherit these: sliders become pre-drawn frames, and progress bars stay away.
    os.environ.update(PREDINF_STATIC="1", PREDINF_QUIET="1")
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
