"""`farebird init`: walks through getting each platform's tokens, checks them, and writes them to .env."""

import asyncio
import os
import sys
from dataclasses import dataclass
from getpass import getpass
from pathlib import Path

from dotenv import set_key
from pydantic import SecretStr

from adapters.chat.platform import SetupError
from bot.serving.platforms import check_tokens, wanted_platforms
from bot.settings import Settings

FILE = Path(".env")


@dataclass(frozen=True, slots=True)
class Walk:
    title: str
    steps: tuple[str, ...]
    questions: dict[str, str]
    """By the name of the setting."""


WALKS = (
    Walk(
        "Telegram",
        (
            "Open https://t.me/BotFather and send /newbot.",
            'Give it a name, and then a username that ends in "bot".',
            "Copy the token from its answer. It looks like 123456789:AAH...",
        ),
        {"telegram_token": "Telegram token"},
    ),
    Walk(
        "Slack",
        (
            "Open https://api.slack.com/apps. Choose Create New App, From a manifest, and paste Farebird's "
            "deploy/slack-manifest.json.",
            "Under Install App, install it to your workspace and copy the Bot User OAuth Token.",
            "Under Basic Information, App-Level Tokens, generate a token with the scope connections:write.",
        ),
        {"slack_bot_token": "Slack bot token (xoxb-...)", "slack_app_token": "Slack app-level token (xapp-...)"},
    ),
)


def _variable(setting: str) -> str:
    return f"FAREBIRD_{setting.upper()}"


def _ask(question: str) -> str:
    if sys.stdin.isatty():
        return getpass(f"{question}: ").strip()
    # `getpass` would go round a pipe to the terminal.
    print(f"{question}:")
    return sys.stdin.readline().strip()


def _answers(walk: Walk, settings: Settings) -> dict[str, str]:
    """Nothing if the platform is skipped. Enter keeps a token that is already set."""
    typed: dict[str, str] = {}
    for setting, question in walk.questions.items():
        is_set = getattr(settings, setting)
        if answer := _ask(question + (" [Enter keeps the present one]" if is_set else " [Enter skips]" * (not typed))):
            typed[setting] = answer
        elif not is_set and not typed:
            break
    return typed


def _save(tokens: dict[str, str]) -> None:
    # The mode comes first, so that no token is ever in a file that others can read.
    FILE.touch(0o600)
    FILE.chmod(0o600)
    for setting, token in tokens.items():
        set_key(FILE, _variable(setting), token, quote_mode="never", follow_symlinks=True)
        if os.environ.get(_variable(setting), token) not in (token, ""):
            print(f"{_variable(setting)} is also set in your environment, which overrides {FILE}. Unset it there.")


def _set_up(walk: Walk) -> bool:
    """False if a token was refused, and no good one followed. A pipe gets one try, as its lines are counted out."""
    print(f"\n{walk.title}", *(f"  {number}. {step}" for number, step in enumerate(walk.steps, 1)), sep="\n")
    refused = False
    while tokens := _answers(walk, Settings()):
        typed = Settings().model_copy(update={setting: SecretStr(token) for setting, token in tokens.items()})
        try:
            handle = asyncio.run(check_tokens(walk.title.lower(), typed))
        except SetupError as error:
            print(f"{error} Nothing was saved for {walk.title}.", file=sys.stderr)
            refused = True
            if not sys.stdin.isatty():
                break
        else:
            _save(tokens)
            print(f"That is @{handle} on {walk.title}. Saved to {FILE.resolve()}, which only you can read.")
            return True
    return not refused


def run() -> None:
    """Each platform is saved as soon as it is checked, so stopping half way loses nothing."""
    print("Set up Telegram, Slack or both. Tokens stay hidden as you type or paste them.")
    try:
        went_well = [_set_up(walk) for walk in WALKS]
    except (EOFError, KeyboardInterrupt):
        sys.exit("\nStopped.")
    except (OSError, UnicodeError) as error:
        sys.exit(f"Could not update {FILE.resolve()}: {getattr(error, 'strerror', 'a text is not UTF-8')}.")
    if not wanted_platforms(Settings()):
        sys.exit("No platform is set up. Run `farebird init` again, or try `farebird chat`, which needs no token.")
    print("\nNext, in this folder: farebird serve")
    if not all(went_well):
        sys.exit(1)
