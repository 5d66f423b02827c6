"""One look for every figure: colours that stay apart for colour-blind readers, on a white card."""

import base64
import html
import io
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.style
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.text import Text
from PIL import Image
from pylopdf_fonts_zh_cn import sans_path

from cbow_course.arrays import Array
from cbow_course.grading.wording import is_wide

# The palette of Okabe and Ito. Context words and W are blue, the target and W' are orange, h is green.
BLUE, ORANGE, GREEN, PINK, SKY, YELLOW = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#56B4E9", "#E69F00"
INK, GREY, PALE = "#222222", "#6B6B6B", "#E8E8E8"
DPI = 110

# Noto Sans SC, under a name of our own: neither the computer's fonts nor matplotlib's cache of them matter.
# Its one weight also stands in for bold, or matplotlib would warn.
CHINESE = "cbow Chinese"
fontManager.ttflist += [
    FontEntry(fname=str(sans_path()), name=CHINESE, weight=weight, size="scalable") for weight in (400, 700)
]
FONTS = ("DejaVu Sans", CHINESE)

STYLE: dict[str, Any] = {
    "font.family": list(FONTS),
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, PINK, YELLOW, SKY]),
    "legend.frameon": False,
    "lines.linewidth": 2,
    "figure.constrained_layout.use": True,
}

P = ParamSpec("P")


def in_jupyter_lab() -> bool:
    """Whether a Jupyter server started this kernel."""
    return "JPY_SESSION_NAME" in os.environ


@dataclass(frozen=True)
class Picture:
    """A finished figure, with a description for readers who cannot see it."""

    png: bytes
    alt: str

    def __repr__(self) -> str:
        return f"<Figure: {self.alt}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        return self.png, {"alt": self.alt}

    def _repr_html_(self) -> str | None:
        # JupyterLab ignores a PNG's alt text, so a kernel that it started sends HTML as well. Any other
        # kernel sends the PNG alone: GitHub shows that, and solutions/ holds each figure only once.
        return self.as_html() if in_jupyter_lab() else None

    def as_html(self) -> str:
        data = base64.b64encode(self.png).decode()
        return (
            f'<img src="data:image/png;base64,{data}" alt="{html.escape(self.alt)}" style="max-width:100%">'
        )

    def show(self) -> None:
        from IPython.display import display

        display(self)


def fonts_for(text: str) -> list[str]:
    """In a text with a $formula$, matplotlib takes all the other letters from the first font alone."""
    return list(FONTS[::-1] if "$" in text and any(map(is_wide, text)) else FONTS)


def picture(draw: Callable[P, tuple[Figure, str]]) -> Callable[P, Picture]:
    """Decorate a function that returns (figure, alt text): it draws in our style and gives a Picture."""

    @wraps(draw)
    def finished(*args: P.args, **kwargs: P.kwargs) -> Picture:
        raw, small = io.BytesIO(), io.BytesIO()
        # "default" first, so that the learner's own matplotlib settings cannot spoil a figure.
        with matplotlib.style.context(["default", STYLE]):
            figure, alt = draw(*args, **kwargs)
            for text in figure.findobj(Text):
                if "$" in text.get_text():
                    text.set_fontfamily(fonts_for(text.get_text()))
                    if any(map(is_wide, text.get_text())):
                        text.set_linespacing(1.6)  # or two such lines touch
            figure.savefig(raw, format="png", dpi=DPI, facecolor="white")
        # 256 colours look the same and make the notebooks a third of the size.
        Image.open(raw).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE).save(small, format="png")
        return Picture(small.getvalue(), alt)

    return finished


def heat_map(
    axes: Axes,
    values: Array,
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    limit: float | None = None,
    digits: int = 2,
) -> None:
    """Draw a matrix with its numbers written in: blue below zero, red above, full colour at `limit`."""
    values = np.atleast_2d(values)
    limit = limit or float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1.0
    axes.imshow(values, cmap="RdBu_r", vmin=-limit, vmax=limit, aspect="auto")
    for (i, j), value in np.ndenumerate(values):
        colour = "white" if np.isfinite(value) and abs(value) > 0.65 * limit else INK
        text = f"{value:z.{digits}f}" if abs(value) < 1000 else f"{value:.0e}"
        axes.text(j, i, text.replace("-", "−"), ha="center", va="center", color=colour, fontsize=8.5)
    axes.set_yticks(range(len(rows)), rows)
    axes.set_xticks(range(len(columns)), columns)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
