"""Settings, from `FAREBIRD_*` variables or a .env file in the working folder."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, HttpUrl
from pydantic_settings import BaseSettings, SettingsConfigDict

MOST_USEFUL_THREADS = 4


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_USEFUL_THREADS)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FAREBIRD_", env_file=".env", env_ignore_empty=True, extra="ignore")

    database_url: str = f"sqlite:///{user_data_path('farebird') / 'farebird.db'}"
    cache_dir: Path = user_cache_path("farebird")
    model: str | None = None
    threads: int = Field(default_factory=_cores, ge=1, le=256)
    google_url: HttpUrl = HttpUrl("https://www.google.com")
