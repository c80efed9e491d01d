"""The owner's commands: inviting people, seeing who was invited, and putting them out again."""

from sqlalchemy import Connection

from adapters.chat.platform import OWNER_COMMANDS, Incoming
from agent.address import Address
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from bot.serving.access import start_link
from bot.serving.replying import person_of, reply_to, tell
from bot.settings import Settings
from storage import people
from storage.codes import LIFETIMES, make_code
from storage.watches import pause_chat, pause_elsewhere

REMOVE = "Expel "
"""Starts the data of a guest's button. It is no verb of the call language."""
NO_NEED = "Everyone in this workspace can already talk to me."
NOT_OWNER = "Only this bot's owner can invite or remove people."
NO_GUESTS = "You have no guests. Send /invite for a link that lets someone in."
NOT_A_GUEST = "They are no longer a guest. Send /guests to see who is."


def _tapped(message: Incoming) -> str:
    """The person whose button it is."""
    return message.tap.partition(f":{REMOVE}")[2]


def is_for_owner(message: Incoming) -> bool:
    return message.command in OWNER_COMMANDS or bool(_tapped(message))


def answer(connection: Connection, settings: Settings, message: Incoming, handle: str | None) -> None:
    """`handle` is the bot's on Telegram."""
    owner, user = people.owner(connection), people.user_of(connection, person_of(message))
    if not (handle and owner and people.user_of(connection, owner) == user):
        tell(connection, message, NOT_OWNER if message.address.platform == "telegram" else NO_NEED)
    elif message.command == "invite":
        terms = f"This link lets one person in, within {LIFETIMES['invite'].days} days:"
        tell(connection, message, terms, start_link(handle, make_code(connection, "invite", owner)), private=True)
    elif message.command:
        reply_to(connection, user, message, _listed(people.guests(connection)))
    else:
        tell(connection, message, _remove(connection, settings, _tapped(message)), private=True)


def _named(person: str, name: str) -> str:
    """Anyone can take any name, so the id goes with it."""
    return f"{name or 'Someone'} (id {person.partition(':')[2]})"


def _listed(guests: dict[str, str]) -> Reply:
    sections = [
        Section(f"{number}. {_named(person, name)}", buttons=(Button("Remove", REMOVE + person),))
        for number, (person, name) in enumerate(guests.items(), 1)
    ]
    return Reply(["Your guests:" if guests else NO_GUESTS], sections=sections, private=True)


def _remove(connection: Connection, settings: Settings, person: str) -> str:
    if (name := people.guests(connection).get(person)) is None:
        return NOT_A_GUEST
    people.put_out(connection, person)
    platform, _, chat = person.partition(":")
    if settings.telegram_open or int(chat) in settings.telegram_allowed_users or people.is_let_in(connection, person):
        return f"{_named(person, name)} is no longer a guest, but is still let in by my settings or through Slack."
    pause_chat(connection, direct := Address(platform=platform, id=chat))
    pause_elsewhere(connection, person, direct)
    return f"Removed {_named(person, name)}, and paused their alerts. A new invitation lets them back in."
