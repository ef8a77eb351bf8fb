"""Draw the frames of a slider, redrawing only what changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from predinf_lite.display.pictures import snapshot


@dataclass(frozen=True)
class Frame:
    picture: Image.Image
    caption: str


def artists_of(figure: Figure) -> list[Artist]:
    return [*figure.get_children(), *(child for ax in figure.axes for child in ax.get_children())]


class Backdrop:
    """A figure drawn once and held still, on which each frame is laid and taken off again."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.canvas = figure, FigureCanvasAgg(figure)
        self.canvas.draw()
        figure.set_layout_engine("none")
        for ax in figure.axes:
            ax.set_autoscale_on(False)
        self.pixels = self.canvas.copy_from_bbox(figure.bbox)
        self.artists = set(artists_of(figure))
        self.lasting = self.artists.difference(figure.axes)
        self.altered = False

    def prepare(self) -> None:
        for artist in self.lasting:
            artist.stale = False
        for ax in self.figure.axes:
            ax.set_prop_cycle(None)  # or each frame would take the next colours

    def take_frame(self) -> Image.Image:
        now = artists_of(self.figure)
        added = [artist for artist in now if artist not in self.artists]
        self.altered |= not self.artists.issubset(now) or any(a.stale for a in self.lasting)
        if self.altered:
            self.canvas.draw()
        else:
            self.canvas.restore_region(self.pixels)
            for artist in sorted(added, key=Artist.get_zorder):
                self.figure.draw_artist(artist)
        picture = snapshot(self.canvas)
        if self.artists.issubset(now):  # otherwise `draw` clears the axes itself
            for artist in added:
                artist.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
        return picture


def draw_frames(draw: Callable[[Any], str], values: Sequence[Any]) -> tuple[Figure, list[Frame]]:
    """Call `draw` on each value, and keep a picture of what it drew."""
    backdrop = Backdrop(plt.gcf()) if plt.get_fignums() else None
    frames = []
    for value in values:
        if backdrop:
            backdrop.prepare()
        caption = draw(value)
        figure = plt.gcf()
        if backdrop and figure is backdrop.figure:
            picture = backdrop.take_frame()
        else:
            picture = snapshot(Backdrop(figure).canvas)
            plt.close(figure)
        if not isinstance(caption, str):
            raise ValueError("draw must return a sentence that says what the picture shows.")
        frames.append(Frame(picture, caption))
    plt.close(figure)
    return figure, frames
