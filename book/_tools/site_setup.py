"""A Sphinx extension: the few things that the static site needs done differently."""

import os
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

BINDER = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}


def drop_thebe(
    app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any
) -> None:
    """The book does not use Thebe, whose script is emitted twice and then throws."""
    scripts = context.get("script_files", [])
    scripts[:] = [
        s for s in scripts if "thebe" not in f"{s.filename} {s.attributes}".lower()
    ]


def link_to_repository(app: Sphinx, config: Config) -> None:
    """Show the source and Binder buttons only if the book knows its public address."""
    options = config.html_theme_options
    address = os.environ.get("BOOK_REPOSITORY") or options.get("repository_url", "")
    options.update(
        repository_url=address.rstrip("/").removesuffix(".git"),
        repository_branch=os.environ.get("BOOK_BRANCH")
        or options.get("repository_branch"),
        use_repository_button=bool(address),
        use_source_button=bool(address),
        launch_buttons=BINDER if address else {},
    )


def setup(app: Sphinx) -> dict[str, bool]:
    # The kernels inherit these: sliders become pre-drawn frames, and progress bars stay away.
    os.environ.update(PREDINF_STATIC="1", PREDINF_QUIET="1")
    app.connect("config-inited", link_to_repository)
    app.connect("html-page-context", drop_thebe, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
