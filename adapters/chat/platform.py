"""The port to a chat platform: what comes in from one, and what can be asked of it."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol

from pydantic import AwareDatetime

from agent.address import Address
from agent.replies.reply import Reply
from agent.travel.search import Value

COMMANDS = {
    "start": ("Start", "Say hello and see some examples"),
    "help": ("Say help", "What I can do"),
    "prefs": ("Profile", "Your standing preferences"),
    "watches": ("Watches", "The fares that you are watching"),
    "reset": ("Reset", "Start a new search"),
}
"""Each command's calls, and its line in a menu."""
OWNER_COMMANDS = {"invite": "Owner only: let someone else in", "guests": "Owner only: see or remove guests"}


class SetupError(Exception):
    """A token or a setting is wrong. The message says what to do, and holds no secret."""


class TryLaterError(Exception):
    """A rate limit, a server's error or a dropped connection."""

    def __init__(self, seconds: float | None = None) -> None:
        self.seconds = seconds
        """How long the platform asked us to wait, where it said."""


class BadTokenError(TryLaterError):
    """Nothing is given up for a revoked token: what waits is sent once there is a new one."""


class UnreachableError(Exception):
    """The chat is gone, or the user has blocked the bot."""


class RejectedError(Exception):
    """The platform will never take this request, though it may take others."""


FAILURES = (TryLaterError, UnreachableError, RejectedError)


class Voice(Value):
    reference: str
    """What `Platform.download` needs."""
    size: int | None = None
    seconds: float | None = None
    """Size and length are the sender's claims."""


class Incoming(Value):
    key: str
    """The platform's own identity of the message, the same each time that it is delivered."""
    sender: str
    name: str = ""
    """What the sender calls themselves, where the platform says."""
    address: Address
    """Where the reply goes."""
    sent: AwareDatetime
    text: str = ""
    """Plain, without the platform's markup or a mention of the bot. After a command, what follows it."""
    command: str = ""
    """One of `COMMANDS` or `OWNER_COMMANDS`; lower case, without its slash."""
    tap: str = ""
    """A button's data, as `tap_data` made it. Anyone can send any data."""
    voice: Voice | None = None
    event: Literal["opened", "blocked", "unblocked"] | None = None
    """The user opened their home page, or shut the bot out of this chat, or let it back in."""


def tap_data(scene: str, calls: str) -> str:
    """`scene` names the reply that a button belongs to, in up to 23 bytes. It is empty on a home page."""
    return f"{scene}:{calls}"


Accept = Callable[[Incoming], Awaitable[str | None]]
"""Stores a message. It is confirmed to the platform only once this has returned, and not if this raises.

For a tap that is turned away, the result is a short notice for the tapper's eyes only.
"""


class Platform(Protocol):
    """Methods raise the errors of this module and no others. Only `listen` retries."""

    @property
    def name(self) -> str: ...

    @property
    def typing_seconds(self) -> float:
        """For how long `show_typing` is sign enough that a reply is coming."""

    async def open(self) -> str:
        """Checks the tokens, and returns the bot's handle."""

    async def listen(self, accept: Accept) -> None:
        """Receives until it is cancelled, through any outage. Raises SetupError for a webhook's wrong setting."""

    async def zone_of(self, sender: str) -> str | None:
        """The user's IANA zone, where the platform knows it."""

    async def show_typing(self, address: Address) -> None:
        """Does nothing on a platform without such an indicator."""

    async def show_progress(self, address: Address, text: str, placeholder: str | None) -> str:
        """Posts a passing message, or edits the one named by `placeholder`, and returns its name."""

    async def send(self, address: Address, reply: Reply, scene: str, placeholder: str | None = None) -> None:
        """Draws all but the reply's hints, pictures and files, in place of the placeholder where there is one."""

    async def upload(self, address: Address, name: str, content: bytes) -> None:
        """A name that ends in .png is shown as a picture."""

    async def download(self, voice: Voice, most_bytes: int) -> bytes:
        """Raises RejectedError past the limit."""

    async def close(self) -> None: ...
