"""The page that shows a user's profile and watches, with buttons to change them."""

from datetime import date

from agent.account import Account
from agent.replies.buttons import Button
from agent.replies.reply import Reply, Section
from agent.replies.summary import CABINS, filter_words
from agent.tools.filters import TOPICS
from agent.travel.profile import Profile
from agent.travel.search import Filters
from agent.watching.words import sections

_SUGGESTIONS = {
    "max_stops": Button("Always nonstop", "Always Stops 0"),
    "redeye": Button("No red-eyes", "Always Not redeye"),
    "basic": Button("No basic economy", "Always Not basic"),
    "bags": Button("Always a checked bag", "Always Bags 1"),
}


def _parts(profile: Profile) -> dict[str, str]:
    """Each part of a profile in words, by the topic that forgets it."""
    parts = {
        "home": profile.home and f"home {'/'.join(profile.home)}",
        "cabin": profile.cabin and CABINS[profile.cabin],
        "currency": profile.filters.currency and f"prices in {profile.currency}",
        "zone": profile.zone and f"time zone {profile.zone}",
    }
    left = profile.filters.given()
    for topic, keys in TOPICS.items():
        if wishes := filter_words(
            Filters().but(**{key: left.pop(key) for key in keys if key in left}), profile.currency
        ):
            parts[topic] = ", ".join(wishes)
    return {topic: words for topic, words in parts.items() if words}


def home_page(account: Account, notes: list[str], today: date) -> Reply:
    profile = account.profile
    parts = _parts(profile)
    suggestions = tuple(button for key, button in _SUGGESTIONS.items() if getattr(profile.filters, key) is None)
    tip = 'To add to it, tell me "I live in Denver" or "I never fly Spirit".'
    watches = sections(account.watches, profile, today)
    return Reply(
        opening=notes,
        sections=[
            Section("Your profile", (tip if parts else f"Nothing yet. {tip}",), suggestions),
            *(
                Section(words[0].upper() + words[1:], (), (Button("Remove", f"Forget {t}"),))
                for t, words in parts.items()
            ),
            Section("Your watches", () if watches else ('None yet. After a search, say "tell me if it drops".',)),
            *watches,
        ],
        private=True,
    )
