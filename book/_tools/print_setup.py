"""A Sphinx extension: what paper needs in place of sliders, folds and dropdowns."""

import html
import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import solution_node

SLIDER = re.compile(
    r"<span>(.*?)</span>.*<output>(.*?)</output>.*<figcaption>(.*?)</fig", re.DOTALL
)


def caption_sliders(app: Sphinx, tree: nodes.document) -> None:
    """Put a slider's reading and caption under the one frame that is printed."""
    for bundle in tree.findall(nodes.container):
        if bundle.get("nb_element") == "mime_bundle":
            forms = {
                form["mime_type"]: form
                for form in bundle.children
                if isinstance(form, nodes.Element)
            }
            if "text/html" in forms and (
                found := SLIDER.search(forms["text/html"].astext())
            ):
                label, reading, caption = map(html.unescape, found.groups())
                sentence = f"The slider at {label} = {reading}. {caption}"
                forms["image/png"] += nodes.paragraph(
                    "", "", nodes.emphasis(text=sentence)
                )


def lay_out_for_print(app: Sphinx, tree: nodes.document, name: str) -> None:
    if app.builder.format != "latex":
        return
    for cell in list(tree.findall(nodes.container)):
        if "tag_check" in cell["classes"]:
            cell.parent.remove(cell)
        elif "tag_hide-input" in cell["classes"]:
            cell.children = [
                part
                for part in cell.children
                if "cell_output" in getattr(part, "attributes", {}).get("classes", ())
            ]
    for formula in tree.findall(nodes.math_block):
        if r"\tag" in formula.astext():  # Sphinx's own wrapper forbids \tag
            formula["nowrap"] = True
            formula[:] = [
                nodes.Text(
                    rf"\begin{{equation*}}{formula.astext().strip()}\end{{equation*}}"
                )
            ]
    answers = nodes.section(
        "", nodes.title(text="Solutions to the exercises"), ids=["solutions"]
    )
    for solution in list(tree.findall(solution_node)):
        solution.parent.remove(solution)
        answers += solution
    tree += answers


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", caption_sliders)
    app.connect("doctree-resolved", lay_out_for_print, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
