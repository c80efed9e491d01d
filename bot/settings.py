"""Settings, from `FAREBIRD_*` variables or a .env file in the working folder."""

import os
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import BeforeValidator, Field, HttpUrl, NonNegativeInt, PositiveFloat, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MOST_USEFUL_THREADS = 4


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_USEFUL_THREADS)


def _items(value: object) -> object:
    return value.lower().replace(",", " ").replace(";", " ").split() if isinstance(value, str) else value


SourceName = Literal["google", "serpapi", "duffel", "flightapi"]
Port = Annotated[int, Field(ge=0, le=65535)]


class Settings(BaseSettings):
    """docs/configuration.md says what each does."""

    model_config = SettingsConfigDict(env_prefix="FAREBIRD_", env_file=".env", env_ignore_empty=True, extra="ignore")

    database_url: str = f"sqlite:///{user_data_path('farebird') / 'farebird.db'}"
    cache_dir: Path = user_cache_path("farebird")

    model: str | None = None
    model_url: HttpUrl | None = None
    threads: int = Field(default_factory=_cores, ge=1, le=256)
    whisper_model: str = "openai/whisper-base"

    fares: Annotated[tuple[SourceName, ...], NoDecode, BeforeValidator(_items)] = ()
    google_url: HttpUrl = HttpUrl("https://www.google.com")
    serpapi_key: SecretStr | None = None
    serpapi_url: HttpUrl = HttpUrl("https://serpapi.com")
    duffel_key: SecretStr | None = None
    duffel_url: HttpUrl = HttpUrl("https://api.duffel.com")
    flightapi_key: SecretStr | None = None
    flightapi_url: HttpUrl = HttpUrl("https://api.flightapi.io")
    google_budget: NonNegativeInt = 30_000
    google_per_minute: PositiveFloat = 6
    serpapi_budget: NonNegativeInt = 250
    serpapi_per_minute: PositiveFloat = 60
    duffel_budget: NonNegativeInt = 3000
    duffel_per_minute: PositiveFloat = 60
    flightapi_budget: NonNegativeInt = 100
    flightapi_per_minute: PositiveFloat = 30
    watch_share: float = Field(default=0.5, ge=0, le=0.8)
    source_timeout: float = Field(default=30, gt=0, le=300)

    catalog: Path | None = None
    wikivoyage_url: HttpUrl = HttpUrl("https://en.wikivoyage.org")
    overpass_url: HttpUrl = HttpUrl("https://overpass-api.de")
    contact: str | None = None

    telegram_token: SecretStr | None = None
    telegram_api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    telegram_allowed_users: Annotated[tuple[int, ...], NoDecode, BeforeValidator(_items)] = ()
    telegram_open: bool = False
    telegram_webhook_url: HttpUrl | None = None
    telegram_webhook_secret: SecretStr | None = None
    telegram_webhook_port: Port = 8443

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_api_url: HttpUrl = HttpUrl("https://slack.com/api/")
    slack_signing_secret: SecretStr | None = None
    slack_port: Port = 3000

    listen_host: str = "127.0.0.1"
    health_port: Port = 9464
    log_level: Annotated[Literal["debug", "info", "warning", "error"], BeforeValidator(str.lower)] = "info"
    log_messages: bool = False
