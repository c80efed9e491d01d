"""A user's profile in a line, and as a page with their watches, with buttons to change them."""

from datetime import date

from agent.account import Account
from agent.phrases import capital
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from agent.replies.summary import CABINS, airport_words, filter_words
from agent.tools.filters import TOPICS
from agent.travel.profile import Profile
from agent.travel.search import Filters
from agent.watching.words import HOW_TO_WATCH, sections

_SUGGESTIONS = {
    "max_stops": Button("Always nonstop", "Always Stops 0"),
    "redeye": Button("No red-eyes", "Always Not redeye"),
    "basic": Button("No basic economy", "Always Not basic"),
    "bags": Button("Always a checked bag", "Always Bags 1"),
}


def _parts(profile: Profile) -> dict[str, str]:
    """Each part of a profile in words, by the topic that forgets it."""
    parts = {
        "home": profile.home and f"home {airport_words(profile.home)}",
        "cabin": profile.cabin and CABINS[profile.cabin],
        "currency": profile.filters.currency and f"prices in {profile.currency}",
        "zone": profile.zone and f"time zone {profile.zone}",
    }
    left = profile.filters.given()
    for topic, keys in TOPICS.items():
        own = Filters().but(**{key: left.pop(key) for key in keys if key in left})
        parts[topic] = parts.get(topic) or ", ".join(filter_words(own, profile.currency))
    return {topic: words for topic, words in parts.items() if words}


def profile_words(profile: Profile) -> str:
    return f"Your profile: {words}." if (words := ", ".join(_parts(profile).values())) else "Your profile is empty."


def tip(profile: Profile) -> str:
    example = "I like morning flights" if profile.home else "I live in Denver"
    return f'To add to it, say "{example}" or "I never fly Spirit".'


def _suggestions(profile: Profile) -> tuple[Button, ...]:
    return tuple(button for key, button in _SUGGESTIONS.items() if getattr(profile.filters, key) is None)


def profile_buttons(profile: Profile) -> list[list[Button]]:
    forgetting = [Button(f'Forget "{words}"', f"Forget {topic}") for topic, words in _parts(profile).items()]
    return [row for row in (forgetting, list(_suggestions(profile))) if row]


def home_page(account: Account, notes: list[str], today: date) -> Reply:
    profile, watches = account.profile, sections(account.watches, account.profile, today)
    parts = _parts(profile)
    return Reply(
        opening=[note.replace(f" {profile_words(profile)}", "") for note in notes],
        sections=[
            Section("Your profile", ("Nothing yet. " * (not parts) + tip(profile),), _suggestions(profile)),
            *(Section(capital(words), (), (Button("Remove", f"Forget {topic}"),)) for topic, words in parts.items()),
            Section("Your watches", () if watches else (f"None yet. {HOW_TO_WATCH}",)),
            *watches,
        ],
        private=True,
    )
