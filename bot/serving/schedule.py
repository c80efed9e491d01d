"""The scheduler's two jobs, each on a thread of its own: checking watches, and pruning."""

import logging
from datetime import UTC
from threading import Event

from apscheduler.schedulers.background import BackgroundScheduler
from sqlalchemy import Engine

from bot.metrics import ALERTS
from bot.sources import Sources
from bot.ticks import TICK_SECONDS, Ticker
from bot.wiring import clock
from storage.pruning import prune

PRUNE_SECONDS = 3600


class Schedule:
    def __init__(self, engine: Engine, sources: Sources) -> None:
        self._engine, self._sources, self._ticker = engine, sources, Ticker(engine, sources.watches)
        self._stopping = Event()
        # By default a job that is a second late is skipped.
        self._scheduler = BackgroundScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None})

    def start(self) -> None:
        # It logs every run, and warns whenever a tick outlasts its interval, which is as intended.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        for job, seconds in ((self._tick, TICK_SECONDS), (self._prune, PRUNE_SECONDS)):
            # The first run is at once, or frequent restarts would starve it.
            self._scheduler.add_job(job, "interval", seconds=seconds, next_run_time=clock())
        self._scheduler.start()

    def stop(self) -> None:
        """Waits for the checks in hand."""
        self._stopping.set()
        self._scheduler.shutdown()

    def _tick(self) -> None:
        ALERTS.inc(self._ticker.serve(clock, self._stopping))

    def _prune(self) -> None:
        prune(self._engine, clock())
        self._sources.prune(clock())
