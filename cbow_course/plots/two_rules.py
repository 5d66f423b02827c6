"""The experiment on the missing 1/C: tuning, the luck of the winner, and the paired result."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from cbow_course.arrays import Matrix, Vector
from cbow_course.grading.wording import sentences
from cbow_course.language import N_, _
from cbow_course.plots.style import BLUE, GREY, INK, ORANGE, PALE, picture

SCORE = N_("twins found (%)")
RULES = N_("exact"), N_("shortcut")  # as keys, in notebooks that learners have kept


@picture
def rate_curves(rates: Mapping[str, Vector], results: Mapping[str, Matrix]) -> tuple[Figure, str]:
    """results[rule] has a row for each of rates[rule], and a column for each seed. NaN: it diverged."""
    figure = Figure(figsize=(6.8, 3.5))
    axes, alt = figure.subplots(), _("The score against the learning rate.")
    for rule, colour, marker in zip(rates, (BLUE, ORANGE), "os"):
        means = results[rule].mean(axis=1)
        axes.plot(rates[rule], means, color=colour, label=_(rule), marker=marker, markersize=4)
        axes.plot(rates[rule], results[rule], marker, color=colour, fillstyle="none")
        for rate in rates[rule][np.isnan(means)]:
            place = axes.get_xaxis_transform()
            axes.text(
                rate,
                0.02,
                _("{rule}\ndiverged").format(rule=_(rule)),
                color=colour,
                ha="center",
                transform=place,
            )
        alt = sentences(
            alt,
            _("{rule}: {scores} at the rates {rates}.").format(
                rule=_(rule), scores=means.round(1).tolist(), rates=rates[rule].tolist()
            ),
        )
    ticks = np.unique(np.concatenate(list(rates.values())))
    axes.set(xscale="log", xlabel=_("learning rate"), ylabel=_(SCORE), xlim=(ticks[0] / 1.2, ticks[-1] * 1.2))
    axes.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    axes.minorticks_off()
    axes.margins(y=0.3)
    axes.legend(loc="upper right", ncols=2)
    return figure, alt


@picture
def winners_luck(when_chosen: Vector, again: Vector, truth: float) -> tuple[Figure, str]:
    figure = Figure(figsize=(6.8, 2.9))
    axes = figure.subplots()
    bins = np.histogram_bin_edges([when_chosen, again], 40).tolist()
    axes.hist(again, bins, color=BLUE, alpha=0.45, label=_("on a new seed"))
    axes.hist(when_chosen, bins, color=ORANGE, histtype="step", lw=2, label=_("on the seed that chose it"))
    axes.axvline(truth, color=INK, linestyle="--", lw=1, label=_("the true score"))
    axes.set(xlabel=_("score of the chosen rate"), ylabel=_("experiments"))
    axes.legend(loc="upper left")
    return figure, _(
        "Two histograms. The chosen rate scores {chosen:.1f} on average on the seed that chose it, "
        "and {again:.1f} on a new seed. The true score is {truth:g}."
    ).format(chosen=when_chosen.mean(), again=again.mean(), truth=truth)


@picture
def paired_runs(results: Mapping[str, Vector], interval: tuple[float, float]) -> tuple[Figure, str]:
    """Two rules' results on the same seeds, and an interval for the first minus the second."""
    (first, a), (second, b) = results.items()
    first, second = _(first), _(second)
    (low, high), middle = interval, float(np.mean(interval))
    figure = Figure(figsize=(8, 3.3))
    runs, gaps = figure.subplots(1, 2)
    runs.plot([0, 1], [a, b], color=GREY, lw=1)
    runs.plot(np.zeros(len(a)), a, "o", color=BLUE)
    runs.plot(np.ones(len(b)), b, "s", color=ORANGE)
    runs.set(title=_("One line for each seed"), ylabel=_(SCORE), xlim=(-0.4, 1.4))
    runs.set_xticks([0, 1], [first, second])

    gaps.axhline(0, color=INK, linestyle="--", lw=1)
    gaps.plot(np.linspace(-0.15, 0.15, len(a)), a - b, "o", color=GREY)
    gaps.errorbar(1, middle, (high - low) / 2, marker="D", color=INK, capsize=6)
    gaps.set(title=f"{first} − {second}", ylabel=_("difference (points)"), xlim=(-0.5, 1.5))
    gaps.set_xticks([0, 1], [_("each seed"), _("mean and interval")])
    gaps.grid(axis="y", color=PALE)
    gaps.margins(y=0.15)
    return figure, _(
        "{first} minus {second} on {seeds} seeds: {differences}. "
        "The interval for the mean difference is from {low:.1f} to {high:.1f}."
    ).format(
        first=first, second=second, seeds=len(a), differences=(a - b).round(1).tolist(), low=low, high=high
    )
