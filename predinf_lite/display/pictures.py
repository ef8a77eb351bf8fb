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
    """A picture as a small file. Plots have few colours, so a palette loses little."""
    reduced = picture.quantize(110, method=Image.Quantize.MAXCOVERAGE)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    # Each entry becomes the commonest colour that it stands for, or flat areas would take a tint.
    sample = np.dstack([np.asarray(image)[::5, ::5] for image in (picture, reduced)])
    pixels, counts = np.unique(sample.view(np.uint32), return_counts=True)
    for *colour, entry in pixels[np.argsort(counts)].view(np.uint8).reshape(-1, 4).tolist():
        palette[entry] = colour
    reduced.putpalette(palette.ravel().tolist())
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
