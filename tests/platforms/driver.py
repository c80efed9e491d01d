"""What the loopback Slack and Telegram have in common: people who type, tap and read, and faults on demand."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, Self, TypeVar

PATIENCE = 90.0
T = TypeVar("T")
Fault = Literal[429, 500, "drop"]


@dataclass
class Shown:
    """One of the bot's messages as a person sees it now. An edit changes it in place."""

    chat: str
    """The name of the person whose direct chat it is in, or of the group."""
    text: str = ""
    """Without markup."""
    buttons: dict[str, str] = field(default_factory=dict)
    """Each label's data or URL. See `labelled` for labels that repeat."""
    files: dict[str, bytes] = field(default_factory=dict)
    thread: str | None = None
    raw: Any = None
    """The platform's own form of it."""


def labelled(buttons: list[tuple[str, str]]) -> dict[str, str]:
    """The second and third "Book" of a message become "Book (2)" and "Book (3)"."""
    labels = [label for label, _ in buttons]
    counts = (labels[: index + 1].count(label) for index, label in enumerate(labels))
    return {label + f" ({n})" * (n > 1): data for (label, data), n in zip(buttons, counts, strict=True)}


class ChatServer(ABC):
    """Runs in its own thread inside a `with` block. People and groups have names, and exist once they are named."""

    name: str

    def __init__(self) -> None:
        self.changed = threading.Condition()
        """Guards all state, and is notified at each change."""
        self.chats: defaultdict[str, list[Shown]] = defaultdict(list)
        self.notices: defaultdict[str, list[str]] = defaultdict(list)
        """What one person alone saw in passing: the answer to a callback, an ephemeral message."""
        self.violations: list[str] = []
        """Each request that broke the platform's rules, and was refused."""

    @abstractmethod
    def __enter__(self) -> Self: ...

    @abstractmethod
    def __exit__(self, *_: object) -> None: ...

    @property
    @abstractmethod
    def environment(self) -> dict[str, str]:
        """The FAREBIRD_* variables that point the bot here."""

    @property
    def settings(self) -> dict[str, str]:
        return {name.removeprefix("FAREBIRD_").lower(): value for name, value in self.environment.items()}

    @abstractmethod
    def id_of(self, user: str) -> str:
        """The person's id on the platform."""

    @abstractmethod
    def open_chat(self, user: str, group: str | None = None) -> str:
        """Lets the bot write to the person or their group, and returns the id to address."""

    @abstractmethod
    def say(self, user: str, text: str, group: str | None = None) -> Any:
        """In a group the words are addressed to the bot. "/prefs" is a command. Returns what `redeliver` takes."""

    @abstractmethod
    def speak(self, user: str, audio: bytes, group: str | None = None) -> Any: ...

    @abstractmethod
    def press(self, user: str, message: Shown, data: str) -> Any:
        """Sends any data as a tap on that message."""

    @abstractmethod
    def redeliver(self, sent: Any) -> None:
        """Delivers it again, although it was confirmed."""

    @abstractmethod
    def fail(self, fault: Fault | None, times: int = 1) -> None:
        """Refuses the bot's next attempts to post or edit a message, in order. None lets one through."""

    @abstractmethod
    def disconnect(self) -> None:
        """Cuts the websocket or the long poll."""

    @abstractmethod
    def block(self, user: str, blocked: bool = True) -> None: ...

    @property
    @abstractmethod
    def listening(self) -> bool:
        """Whether the bot is connected or polling."""

    @property
    @abstractmethod
    def unconfirmed(self) -> int:
        """How many deliveries the bot has yet to confirm."""

    def tap(self, user: str, message: Shown, label: str) -> Any:
        """Taps the first button whose label starts so."""
        found = [data for name, data in message.buttons.items() if name.startswith(label)]
        if not found:
            raise LookupError(f"no {label!r} among {list(message.buttons)}")
        return self.press(user, message, found[0])

    def until(self, condition: Callable[[], T | None], seconds: float = PATIENCE) -> T:
        with self.changed:
            if found := self.changed.wait_for(condition, seconds):
                return found
            latest = {chat: [message.text for message in shown[-2:]] for chat, shown in list(self.chats.items())[-3:]}
        raise TimeoutError(f"{self.name} last showed {latest}, and refused {self.violations}")

    def wait(self, chat: str, words: str = "", after: int = 0, seconds: float = PATIENCE) -> Shown:
        """The first message past the chat's first `after` that has these words in its text or in a file's name."""

        def found() -> Shown | None:
            later = self.chats[chat][after:]
            return next((message for message in later if words in " ".join([message.text, *message.files])), None)

        return self.until(found, seconds)
