"""Makes the platforms that have tokens, and checks those."""

import asyncio

from pydantic import SecretStr

from adapters.chat.platform import Platform, SetupError, TryLaterError
from bot.settings import Settings

CHECK_SECONDS = 30


def _plain(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def _telegram(settings: Settings) -> Platform:
    from adapters.chat.telegram.platform import TelegramPlatform, Webhook

    url, secret = settings.telegram_webhook_url, _plain(settings.telegram_webhook_secret) or None
    webhook = Webhook(str(url), secret, settings.listen_host, settings.telegram_webhook_port) if url else None
    return TelegramPlatform(_plain(settings.telegram_token), str(settings.telegram_api_url), webhook)


def _slack(settings: Settings) -> Platform:
    from adapters.chat.slack.platform import SignedHttp, SlackPlatform

    app_token, secret = _plain(settings.slack_app_token), _plain(settings.slack_signing_secret)
    if not (settings.slack_bot_token and (app_token or secret)):
        lacking = "APP" if settings.slack_bot_token else "BOT"
        raise SetupError(f"Slack also needs FAREBIRD_SLACK_{lacking}_TOKEN. `farebird init` shows where to find it.")
    inbound = app_token or SignedHttp(secret, settings.listen_host, settings.slack_port)
    return SlackPlatform(_plain(settings.slack_bot_token), str(settings.slack_api_url), inbound)


_MAKERS = {"telegram": _telegram, "slack": _slack}


def wanted_platforms(settings: Settings) -> list[str]:
    tokens = {"telegram": settings.telegram_token, "slack": settings.slack_bot_token or settings.slack_app_token}
    return [name for name, token in tokens.items() if token]


def build_platforms(settings: Settings) -> list[Platform]:
    """Raises SetupError where there is none, or one lacks a token."""
    if not (names := wanted_platforms(settings)):
        raise SetupError(
            "There is no chat to serve. Run `farebird init`, or set FAREBIRD_TELEGRAM_TOKEN, "
            "or FAREBIRD_SLACK_BOT_TOKEN and FAREBIRD_SLACK_APP_TOKEN."
        )
    return [_MAKERS[name](settings) for name in names]


async def check_tokens(name: str, settings: Settings) -> str:
    """Returns the bot's handle on that platform, or raises SetupError."""
    platform = _MAKERS[name](settings)
    try:
        return await asyncio.wait_for(platform.open(), CHECK_SECONDS)
    except (TryLaterError, TimeoutError):
        raise SetupError(
            f"Could not reach {name.title()}. Check the network, and FAREBIRD_{name.upper()}_API_URL if it is set."
        ) from None
    finally:
        await platform.close()
