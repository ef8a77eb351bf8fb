from io import BytesIO

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import predinf_lite as pi
from predinf_lite.display import pictures
from predinf_lite.display.frames import draw_frames


def backdrop():
    plt.close("all")
    _, ax = plt.subplots(figsize=(2, 2), dpi=50)
    ax.set(xlim=(0, 3), ylim=(0, 3))
    return ax


def pixels(draw):
    return [np.asarray(frame.picture) for frame in draw_frames(draw, [1, 2, 1])[1]]


@pytest.mark.parametrize("way", ["add", "alter", "clear", "own figure"])
def test_each_frame_shows_its_own_value_alone(way):
    ax = backdrop()
    (dot,) = ax.plot([], [], "o")

    def draw(value):
        if way == "alter":
            dot.set_data([value], [value])
        elif way == "own figure":
            plt.figure(figsize=(2, 2), dpi=50).gca().plot([0, 1, 3], [0, value, 3])
        else:
            if way == "clear":
                ax.clear()
            ax.plot([0, 1, 3], [0, value, 3])
        return "A line."

    first, second, again = pixels(draw)
    assert (first != second).any()
    assert (first == again).all()


def test_captions_and_labels_stay_text(monkeypatch):
    shown = []
    monkeypatch.setenv("PREDINF_STATIC", "1")
    monkeypatch.setattr(pictures, "display", lambda bundle, **options: shown.append(bundle))
    backdrop()
    pi.explore(lambda value: '"><script>', ["<b>"], label="<i>")
    assert not any(tag in shown[0]["text/html"] for tag in ("<script>", "<b>", "<i>"))


def test_draw_must_describe_its_picture():
    backdrop()
    with pytest.raises(ValueError, match="sentence"):
        pi.explore(lambda value: None, [1])


def test_flat_areas_keep_their_exact_colours():
    pixels = np.random.default_rng(0).integers(256, size=(100, 150, 3), dtype=np.uint8)
    pixels[:, :30], pixels[:, 30:80], pixels[:, 80:100] = 255, (247, 251, 255), (0, 114, 178)
    stored = Image.open(BytesIO(pictures.encoded(Image.fromarray(pixels)))).convert("RGB")
    assert (np.asarray(stored)[:, :100] == pixels[:, :100]).all()
