"""Show a figure together with words that say what it shows."""

import os
from base64 import b64encode
from html import escape
from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

CSS_DPI = 105  # screen pixels for an inch of figure
EDGE_COLOURS = 96  # palette entries for everything but flat areas


def show(description: str, figure: Figure | None = None) -> None:
    """Like ``plt.show()``, with a `description` for readers who cannot see the figure."""
    figure = figure or plt.gcf()
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    picture = snapshot(canvas)
    plt.close(figure)
    html = None
    if building_site():
        html = image_tag(data_uri(picture), description, figure, picture)
    publish(figure, picture, description, html)


def building_site() -> bool:
    return "PREDINF_STATIC" in os.environ


def publish(figure: Figure, picture: Image.Image, text: str, html: str | None) -> None:
    """Offer a notebook a picture, the text that nbval compares, and the site's own form."""
    forms = {"image/png": b64encode(encoded(picture, "png")).decode(), "text/plain": text}
    if html:
        display(forms | {"text/html": html}, raw=True)
    else:
        display(forms, raw=True, metadata={"image/png": {"width": display_width(figure)}})


def snapshot(canvas: FigureCanvasAgg) -> Image.Image:
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def encoded(picture: Image.Image, kind: str = "webp") -> bytes:
    """A picture as a small file, with a palette in which flat areas keep their exact colours."""
    rough = picture.quantize(EDGE_COLOURS, method=Image.Quantize.MAXCOVERAGE)
    colours = np.asarray(picture.convert("RGBX")).view("<u4")[..., 0] & 0xFFFFFF
    here, nearby = colours[:-3:4, :-3:4], colours[3::4, 3::4]
    flat, areas = np.unique(here[here == nearby], return_counts=True)
    flat = flat[np.argsort(-areas)[: 256 - EDGE_COLOURS]]
    entry_of = np.zeros(2**24, np.uint8)
    entry_of[flat] = EDGE_COLOURS + np.arange(len(flat))
    reduced = Image.fromarray(np.maximum(entry_of[colours], np.asarray(rough)))
    palette = bytes(rough.getpalette() or []).ljust(3 * EDGE_COLOURS)
    reduced.putpalette(palette + b"".join(int(colour).to_bytes(3, "little") for colour in flat))
    file = BytesIO()
    reduced.save(file, kind, lossless=True, method=4, quality=20)
    return file.getvalue()


def data_uri(picture: Image.Image) -> str:
    return "data:image/webp;base64," + b64encode(encoded(picture)).decode()


def display_width(figure: Figure) -> int:
    return round(figure.get_figwidth() * CSS_DPI)


def image_tag(source: str, description: str, figure: Figure, picture: Image.Image) -> str:
    width = display_width(figure)
    height = round(width * picture.height / picture.width)
    return (
        f'<img class="predinf-figure dark-light" src="{source}" alt="{escape(description)}" '
        f'width="{width}" height="{height}" style="max-width: 100%; height: auto">'
    )
