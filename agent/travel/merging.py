"""One profile out of two, for someone who links their accounts."""

from agent.travel.money import Money
from agent.travel.profile import LISTS, Profile


def merged(ours: Profile, theirs: Profile) -> Profile:
    """Ours decides where the two differ, except that refusals add up."""
    wishes, others = ours.filters.given(), theirs.filters.given()
    currency = ours.filters.currency or theirs.currency
    for key in ("max_price", "stop_saves"):
        for given, profile in ((wishes, ours), (others, theirs)):
            if key in given and (amount := Money(given.pop(key), profile.currency).to(currency)):
                given[key] = amount.amount
    for wanted in LISTS:
        refused = f"not_{wanted}"
        theirs_refused = (item for item in others.pop(refused, ()) if item not in wishes.get(wanted, ()))
        wishes[refused] = tuple(dict.fromkeys((*wishes.get(refused, ()), *theirs_refused))) or None
        others[wanted] = tuple(item for item in others.get(wanted, ()) if item not in (wishes[refused] or ())) or None
    filters = ours.filters.but(**others | wishes)
    return theirs.but(**{name: value for name, value in ours if value}).but(filters=filters)
