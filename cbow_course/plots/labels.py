"""Write words beside their points, so that they do not cover each other."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from cbow_course.arrays import Matrix
from cbow_course.grading.wording import is_wide
from cbow_course.plots.style import GREY

SIZE = 10  # of the font, in points
MAX_LETTERS = 18
BACKING = {"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5}  # hides lines behind a word


def any_word(bold: bool = False) -> dict[str, Any]:
    """Options for a text that we did not choose, where a $ is not mathematics."""
    return {"parse_math": False, "weight": "bold" if bold else "normal"}


def shortened(word: str, letters: int = MAX_LETTERS) -> str:
    return word if len(word) <= letters else word[: letters - 1] + "…"


def text_width(word: str) -> float:
    """Roughly, in points. To measure it would take as long as to draw it."""
    return SIZE * sum(1.0 if is_wide(letter) else 0.62 for letter in word)


def label_points(
    axes: Axes, points: Matrix, words: Sequence[str], bold: int = 0, avoid: Matrix | None = None
) -> None:
    """Give each word the nearest free place, also clear of `avoid`. The first `bold` words are bold.

    The axes must have their final limits and position, so their figure cannot use a layout engine.
    """
    scale = 72 / axes.figure.dpi
    spots, frame = axes.transData.transform(points) * scale, axes.bbox.get_points() * scale
    turns = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 20, 160, 340, 200])
    ways = np.tile(np.column_stack([np.cos(turns), np.sin(turns)]), (6, 1))
    gaps = np.repeat([7, 13, 21, 31, 43, 57], len(turns))
    centres = [*spots, *([] if avoid is None else axes.transData.transform(avoid) * scale)]
    halves = [np.array([4.0, 4.0])] * len(centres)  # with the centres: the boxes that are taken
    for rank, (word, point, spot) in enumerate(zip(map(shortened, words), points, spots)):
        half = np.array([text_width(word) * (1.12 if rank < bold else 1) + 3, SIZE + 2]) / 2
        places = spot + ways * gaps[:, None] + half * ways / np.abs(ways).max(axis=1, keepdims=True)
        overlap = (half + np.array(halves) - np.abs(places[:, None] - np.array(centres))).clip(0).prod(axis=2)
        outside = ((places - half < frame[0]) | (places + half > frame[1])).any(axis=1)
        best = int(np.argmin(10 * overlap.sum(axis=1) + 1e5 * outside + gaps))
        centres.append(places[best])
        halves.append(half)
        x, y = axes.transData.inverted().transform(places[best] / scale)
        look = {"size": SIZE, "bbox": BACKING, **any_word(rank < bold)}
        axes.text(x, y, word, ha="center", va="center", zorder=2.5, **look)
        if gaps[best] > gaps[0]:
            end = axes.transData.inverted().transform((spot + ways[best] * gaps[best]) / scale)
            axes.plot(*zip(point, end), color=GREY, linewidth=0.6, scalex=False, scaley=False)
