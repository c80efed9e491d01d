"""Who the bot is in its workspace, who belongs there, and where each person's direct chat is."""

import logging
from contextlib import suppress
from zoneinfo import ZoneInfo

from cachetools import LRUCache, TTLCache

from adapters.chat.platform import FAILURES, BadTokenError, RejectedError, SetupError, UnreachableError
from adapters.chat.slack.api import Api, Json
from agent.address import Address

SCOPES = {
    "app_mentions:read",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "im:history",
    "im:write",
    "users:read",
}
PEOPLE_KEPT = 10_000
BOT_REFUSED = (
    "Slack refused FAREBIRD_SLACK_BOT_TOKEN. Open your app at https://api.slack.com/apps and copy the "
    "Bot User OAuth Token (xoxb-...) from OAuth & Permissions, or run `farebird init`."
)

log = logging.getLogger(__name__)


class Workspace:
    def __init__(self, api: Api) -> None:
        self._api = api
        self.team = ""
        self._in_organisation = False
        self._people: TTLCache[str, Json] = TTLCache(PEOPLE_KEPT, ttl=3600)
        self.bot = ""
        self.direct_chats: LRUCache[str, str] = LRUCache(PEOPLE_KEPT)

    async def enter(self) -> str:
        """Checks the bot's token, and returns its handle."""
        try:
            identity = await self._api.call("auth.test")
        except (BadTokenError, RejectedError, UnreachableError):
            raise SetupError(BOT_REFUSED) from None
        # App-level and user tokens pass the test too.
        if not identity["bot_id"]:
            raise SetupError(BOT_REFUSED)
        granted = identity.headers.get("X-OAuth-Scopes", "").replace(",", " ").split()
        if granted and (missing := sorted(SCOPES.difference(granted))):
            log.warning("The Slack app lacks %s. Add that under OAuth & Permissions and reinstall.", ", ".join(missing))
        self.bot, self.team = identity["user_id"], identity["team_id"]
        self._in_organisation = bool(identity["enterprise_id"])
        return str(identity["user"] or self.bot)

    async def has_member(self, user: str, team: str | None) -> bool:
        """`team` is the person's own, where the payload gives it. Enterprise Grid gives only one of several."""
        if team == self.team or (team and not self._in_organisation):
            return team == self.team
        with suppress(RejectedError, UnreachableError):
            person = await self._person(user)
            return self.team in (person.get("team_id"), *person.get("enterprise_user", {}).get("teams", ()))
        return False

    async def zone_of(self, user: str) -> str | None:
        with suppress(*FAILURES, KeyError, ValueError, OSError):
            return ZoneInfo((await self._person(user)).get("tz") or "").key
        return None

    async def channel_of(self, address: Address) -> str:
        if address.surface == "group":
            return address.id
        if address.id not in self.direct_chats:
            opened = await self._api.call("conversations.open", users=address.id)
            self.direct_chats[address.id] = (opened["channel"] or {}).get("id", address.id)
        return self.direct_chats[address.id]

    async def _person(self, user: str) -> Json:
        if (person := self._people.get(user)) is None:
            person = self._people[user] = (await self._api.call("users.info", user=user))["user"] or {}
        return person
