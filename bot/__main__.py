"""`python -m bot` is `farebird`."""

from bot.cli import app

app(prog_name="farebird")
