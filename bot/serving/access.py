"""Who may talk to the bot, and what each kind of one-time code does."""

from sqlalchemy import Connection

from adapters.chat.platform import Incoming
from bot.serving.replying import person_of
from bot.settings import Settings
from storage import people
from storage.codes import LIFETIMES, make_code, read_code, revoke_codes, spend_code

STRANGER = "This is a private bot. Ask its owner for an invitation link."
WRONG_CODE = "That code is wrong, used or expired. Ask for a new one."
PAIRED = "You are now this bot's owner. Send /invite for a link that lets someone else in, and /guests to see who is."
INVITED = "You're in."
LINKED = "Linked. Slack and Telegram now share one profile, with the watches of both."
NOT_LINKED = "That code joins one Slack account to one Telegram account. Send it from the other app, if not yet linked."


def is_listed(settings: Settings, message: Incoming) -> bool:
    """Whether the sender is in without a code. Slack's adapter passes on only members of the workspace."""
    is_allowed = settings.telegram_open or message.sender in map(str, settings.telegram_allowed_users)
    return message.address.platform != "telegram" or is_allowed


def start_link(handle: str, code: str) -> str:
    return f"https://t.me/{handle}?start={code}"


def pairing_notice(connection: Connection, handle: str) -> str | None:
    """For the console, while there is no owner."""
    if people.owner(connection):
        return None
    code = make_code(connection, "pair")
    return f"Pairing code: {code}\nTo become the owner, send it to @{handle} or open {start_link(handle, code)}"


def link_lines(connection: Connection, user: str, message: Incoming) -> list[str]:
    revoke_codes(connection, "link", user)
    other = "Slack" if message.address.platform == "telegram" else "Telegram"
    minutes = LIFETIMES["link"].seconds // 60
    return [
        f"Send me this code in {other} within {minutes} minutes: {make_code(connection, 'link', user)}",
        "Keep it to yourself: whoever sends it shares your profile and watches.",
    ]


def redeem(connection: Connection, message: Incoming, typed: str, is_in: bool) -> tuple[str, bool] | None:
    """What to say and whether to greet the sender, or None for a code that opens nothing."""
    if not (code := read_code(connection, typed)):
        return None
    person = person_of(message)
    if code.purpose == "link":
        if not people.link(connection, code.maker, people.user_of(connection, person)):
            return NOT_LINKED, False
        spend_code(connection, typed)
        return LINKED, False
    if code.purpose == "invite" and is_in:
        return "You're already in. That invitation still works for someone else.", False
    if message.address.platform != "telegram":
        return "That code is for Telegram. Send it to me there.", False
    spend_code(connection, typed)
    people.let_in(connection, person, message.name, is_owner=code.purpose == "pair")
    if code.purpose == "pair":
        revoke_codes(connection, "pair")
    return PAIRED if code.purpose == "pair" else INVITED, True
