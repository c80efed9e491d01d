"""Draws the lowest fare for each day, a month under a month, at a width that reads on a phone."""

from calendar import Calendar, day_abbr
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from itertools import groupby
from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from agent.replies.attachments import FareCalendar

MOST_MONTHS = 4
_CELL_INCHES, _ROW, _DPI = 0.8, 0.75, 160
_INK, _FAINT, _BLANK, _BEST = "#1c2430", "#7a828e", "#f1f2f4", "#136f46"
# From cheap to dear they also grow paler, so the order survives colour blindness.
_SHADES = ("#8fd3ae", "#cdebd9", "#fbf3df")


def _weeks(picture: FareCalendar) -> dict[date, list[list[date]]]:
    """For each month the weeks that the search touches. Of many months, those with the lowest fares."""
    days = {*dict(picture.fares), *picture.unchecked}
    by_fare = sorted(picture.fares, key=lambda pair: (pair[1] is None, pair[1]))
    months = list(dict.fromkeys(day.replace(day=1) for day in (*dict(by_fare), *picture.unchecked)))[:MOST_MONTHS]
    return {
        month: [
            week
            for week in Calendar().monthdatescalendar(month.year, month.month)
            if any(day in days and day.month == month.month for day in week)
        ]
        for month in sorted(months)
    }


def _shades(fares: list[Decimal]) -> dict[Decimal, str]:
    """By thirds of the days, as one very dear day would make a scale by price call all the others cheap."""
    shades = {
        fare: _SHADES[next(same)[0] * len(_SHADES) // len(fares)]
        for fare, same in groupby(enumerate(fares), lambda at: at[1])
    }
    return shades | dict.fromkeys(fares[:1], _BEST)


def _cell(axes: Axes, x: float, y: float, day: date, label: str, shade: str) -> None:
    ink = "white" if shade == _BEST else _FAINT if shade == _BLANK else _INK
    axes.add_patch(Rectangle((x + 0.03, y + 0.03), 0.94, _ROW - 0.06, color=shade, linewidth=0))
    axes.text(x + 0.1, y + 0.08, str(day.day), size=10, color=ink if label else _FAINT, va="top")
    size = min(14, 68 / max(1, len(label)))
    axes.text(x + 0.5, y + 0.5, label, size=size, weight="bold", color=ink, ha="center", va="center")


def _cells(picture: FareCalendar) -> Mapping[date, tuple[str, str]]:
    shades = _shades(sorted(fare for _, fare in picture.fares if fare is not None))
    cells = dict.fromkeys(picture.unchecked, ("?", _BLANK))
    for day, fare in picture.fares:
        cells[day] = ("-", _BLANK) if fare is None else (f"{fare:,.0f}", shades[fare])
    return cells


def draw_calendar(picture: FareCalendar) -> Figure:
    figure = Figure(dpi=_DPI)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    cells, months, y = _cells(picture), _weeks(picture), 0.2

    def line(text: str, size: int, colour: str = _INK, weight: str = "normal") -> None:
        nonlocal y
        for part in wrap(text, 600 // size):
            axes.text(0.03, y, part, size=size, color=colour, weight=weight, va="top", parse_math=False)
            y += size / 40

    line(picture.title, 15, weight="bold")
    line(f"Where fares start on each day of departure, in {picture.currency}", 11, _FAINT)
    for month, weeks in months.items():
        y += 0.15
        line(f"{month:%B %Y}", 13, weight="bold")
        for x, name in enumerate(day_abbr):
            axes.text(x + 0.5, y, name, size=10, color=_FAINT, ha="center", va="top")
        y += 0.25
        for week in weeks:
            for x, day in enumerate(week):
                if day.month == month.month:
                    _cell(axes, x, y, day, *cells.get(day, ("", "white")))
            y += _ROW
    y += 0.1
    keys = {
        "? not checked": picture.unchecked,
        "- nothing fits": any(fare is None for _, fare in picture.fares),
        "other months not shown": any(day.replace(day=1) not in months for day in cells),
    }
    line("     ".join(key for key, applies in keys.items() if applies), 11, _FAINT)
    axes.set(xlim=(-0.15, 7.15), ylim=(y + 0.1, 0))
    figure.set_size_inches(7.3 * _CELL_INCHES, (y + 0.1) * _CELL_INCHES)
    return figure
