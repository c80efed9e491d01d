"""Makes the platforms that have tokens."""

from pydantic import SecretStr

from adapters.chat.platform import Platform, SetupError
from bot.settings import Settings


def _plain(secret: SecretStr | None) -> str:
    return secret.get_secret_value().strip() if secret else ""


def _telegram(settings: Settings) -> Platform:
    from adapters.chat.telegram.platform import TelegramPlatform, Webhook

    url, secret = settings.telegram_webhook_url, _plain(settings.telegram_webhook_secret) or None
    webhook = Webhook(str(url), secret, settings.listen_host, settings.telegram_webhook_port) if url else None
    return TelegramPlatform(_plain(settings.telegram_token), str(settings.telegram_api_url), webhook)


def _slack(settings: Settings, listens: bool) -> Platform:
    from adapters.chat.slack.platform import SignedHttp, SlackPlatform

    if not settings.slack_bot_token:
        raise SetupError("Slack also needs FAREBIRD_SLACK_BOT_TOKEN. `farebird init` shows where to find it.")
    app_token, secret = _plain(settings.slack_app_token), _plain(settings.slack_signing_secret)
    if not (app_token or secret):
        raise SetupError("Slack also needs FAREBIRD_SLACK_APP_TOKEN. `farebird init` shows where to find it.")
    # The port is taken on opening, so a worker leaves the gateway's alone.
    place = (settings.listen_host, settings.slack_port) if listens else ("127.0.0.1", 0)
    inbound = app_token or SignedHttp(secret, *place)
    return SlackPlatform(_plain(settings.slack_bot_token), str(settings.slack_api_url), inbound)


def build_platforms(settings: Settings, *, listens: bool = True) -> list[Platform]:
    """Raises SetupError where there is none, or one lacks a token."""
    platforms = [_telegram(settings)] if settings.telegram_token else []
    if settings.slack_bot_token or settings.slack_app_token:
        platforms.append(_slack(settings, listens))
    if not platforms:
        raise SetupError(
            "There is no chat to serve. Run `farebird init`, or set FAREBIRD_TELEGRAM_TOKEN, "
            "or FAREBIRD_SLACK_BOT_TOKEN and FAREBIRD_SLACK_APP_TOKEN."
        )
    return platforms
