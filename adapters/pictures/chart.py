"""The history of a fare, sized to be read on a phone."""

from datetime import timedelta
from decimal import Decimal
from textwrap import fill

from matplotlib.dates import AutoDateLocator, DateFormatter
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.ticker import MaxNLocator

from agent.replies.attachments import PriceChart
from agent.travel.money import Money

INK, FAINT, FARE, LIMIT, USUAL = "#1d2733", "#66717e", "#1769c2", "#c2410c", "#e7edf3"
MOST_DOTS = 25
TITLE_WIDTH = 42


def draw_chart(chart: PriceChart) -> Figure:
    def money(amount: Decimal | float) -> str:
        return str(Money(round(Decimal(amount), 2), chart.currency))

    figure = Figure(figsize=(5, 3.4), dpi=200, layout=ConstrainedLayoutEngine(w_pad=0.1, h_pad=0.07))
    axes = figure.subplots()
    # Drawn as wall-clock times, which are the user's.
    times = [seen.replace(tzinfo=None) for seen, _ in chart.prices]
    fares = [float(fare) for _, fare in chart.prices]
    figure.suptitle(fill(chart.title, TITLE_WIDTH), x=0.02, ha="left", fontsize=12, fontweight="bold", color=INK)

    if chart.typical:
        low, high = chart.typical
        axes.axhspan(float(low), float(high), color=USUAL, label=f"Usually {money(low)} to {money(high)}")
    if chart.threshold:
        limit = chart.threshold
        axes.axhline(float(limit), color=LIMIT, linestyle="--", linewidth=1.4, label=f"Your alert: {money(limit)}")
    axes.plot(times, fares, color=FARE, linewidth=2.2, marker="o" * (len(fares) <= MOST_DOTS), markersize=4)  # type: ignore[arg-type]
    axes.plot(times[-1:], fares[-1:], "o", color=FARE, markersize=9, markeredgecolor="white")  # type: ignore[arg-type]
    axes.annotate(
        money(chart.prices[-1][1]),
        (times[-1], fares[-1]),
        xytext=(7, 0),
        textcoords="offset points",
        va="center",
        fontsize=14,
        fontweight="bold",
        color=FARE,
        bbox={"facecolor": "white", "edgecolor": "none", "pad": 1.5},
    )

    span = max(times[-1] - times[0], timedelta(hours=6))
    axes.set_xlim(times[-1] - 1.04 * span, times[-1] + 0.04 * span)  # type: ignore[arg-type]
    axes.margins(y=0.12)
    axes.xaxis.set_major_locator(AutoDateLocator(minticks=2, maxticks=5))  # type: ignore[no-untyped-call]
    axes.xaxis.set_major_formatter(DateFormatter("%d %b" if span >= timedelta(2) else "%a %H:%M"))  # type: ignore[no-untyped-call]
    axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.yaxis.set_major_formatter(lambda amount, _: money(amount))
    axes.tick_params(length=0, labelsize=11, labelcolor=FAINT, pad=6)
    axes.grid(axis="y", color="#d5dbe1", linewidth=0.6)
    axes.spines[:].set_visible(False)
    if chart.typical or chart.threshold:
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=10, handlelength=1.4, labelcolor=INK)
    return figure
