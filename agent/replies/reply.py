"""What the agent says, for any chat adapter to draw. All of its text is plain, with no markup."""

from dataclasses import dataclass, field

from agent.replies.attachments import File, Picture
from agent.replies.buttons import Button
from agent.replies.cards import Card


@dataclass(frozen=True, slots=True)
class Section:
    """A heading with its lines: a day of a plan, a watch in a list."""

    title: str
    lines: tuple[str, ...] = ()
    buttons: tuple[Button, ...] = ()

    def __str__(self) -> str:
        return "\n  ".join([self.title, *self.lines])


@dataclass(slots=True)
class Reply:
    """The parts are drawn in the order of the fields."""

    opening: list[str] = field(default_factory=list)
    summary: str | None = None
    cards: list[Card] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    """What could be typed next, for where there are no buttons."""
    buttons: list[list[Button]] = field(default_factory=list)
    """In rows."""
    pictures: list[Picture] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    private: bool = False
    """Whether it must go to the user alone, even where they asked in a group."""

    @property
    def text(self) -> str:
        body = map(str, [*self.cards, *self.sections])
        return "\n".join(filter(None, [*self.opening, self.summary, *body, *self.closing, *self.hints]))
