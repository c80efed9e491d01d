"""A place on a chat platform where a reply or an alert can go."""

from typing import Literal

from agent.travel.search import Value


class Address(Value):
    platform: str
    id: str
    """The chat's or the channel's. A person's own id stands for their direct chat with the bot."""
    surface: Literal["direct", "group", "home"] = "direct"
    """Others can read a group. A home is one page for one person, redrawn after each change."""
    thread: str | None = None
    """After a colon, it may name a message to quote."""

    @property
    def venue(self) -> "Address | None":
        """The group or thread that holds a conversation of its own; None for all that is private."""
        return self.but(thread=(self.thread or "").partition(":")[0] or None) if self.surface == "group" else None
