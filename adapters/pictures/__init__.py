"""Draws a reply's pictures. matplotlib is slow to import, so that waits for the first one."""

import threading
from io import BytesIO

from agent.replies.attachments import Picture

# matplotlib's settings and fonts are shared by all threads.
_drawing = threading.Lock()


def draw(picture: Picture) -> bytes:
    """As a PNG."""
    from matplotlib import rc_context

    png = BytesIO()
    with _drawing, rc_context({"text.parse_math": False}):
        if picture.kind == "chart":
            from adapters.pictures.chart import draw_chart

            figure = draw_chart(picture)
        else:
            from adapters.pictures.calendar import draw_calendar

            figure = draw_calendar(picture)
        figure.savefig(png, format="png")
    return png.getvalue()
