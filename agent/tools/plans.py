"""`plan_trip`: which calls are about a whole trip, and the plan or the repairs that answer them."""

from collections.abc import Sequence

from agent.account import Choice
from agent.planner.atlas import atlas_of
from agent.planner.clock import Clock
from agent.planner.outcome import Brief
from agent.planner.supply import Supply
from agent.planner.taste import parts_of
from agent.replies import plan_days, plan_words
from agent.replies.buttons import Button
from agent.replies.ics import calendar_file
from agent.replies.plan_calendar import plan_events
from agent.replies.reply import Reply
from agent.replies.summary import question
from agent.tools import trip as searching
from agent.tools.plan_places import goes_there
from agent.tools.plan_search import back_to_flights, is_whole_trip, names_flights, read_longer_stay, to_search
from agent.tools.plan_trip import edit_plan, parts_named, starting_point, wants_better
from agent.tools.plan_wishes import GROUND, insisting
from agent.tools.turn import Turn
from agent.travel.fares import FareSource
from agent.travel.guide import Guide
from agent.travel.plan import Plan, Planning, Trip
from agent.understanding.calls import Call

STARTS = ("Plan", "Visit", "Cities", "Order", *GROUND)
OWN = (*STARTS, "Go", "Avoid", "Cheaper", "Replace", "Fixed")
ANSWERS = ("Yes", "No", "Pick", "Choose", "Show", "More", "Calendar")
WATCHING = ("Watch", "Watches", "Stop", "Pause", "Resume", "Change", "Judge")
# What a plan's words mean for a search.
FOR_FLIGHTS = {"Cheaper": Call("Sort", "price"), "Replace": Call("More"), "Fixed": Call("No")}


def _leaves_the_plan(turn: Turn, verbs: set[str]) -> bool:
    """A new route is a search for flights, and the plan's own route only where it says so."""
    if not turn.planning or turn.planning.trip.missing or verbs & {*OWN, "Old", "Keep", "Watch"}:
        return False
    return verbs >= {"From", "To"} and (names_flights(turn) or not goes_there(turn.planning.trip, turn.calls))


def _take(turn: Turn) -> list[Call]:
    """A home goes to the profile too."""
    mine = [c for c in turn.calls if c.verb in (*OWN, *ANSWERS, *searching.VERBS) and "Always" not in c.prefixes]
    turn.calls = [call for call in turn.calls if not any(call is each for each in mine)]
    return [*mine, *(call for call in turn.calls if call.verb == "Home" and call.mention)]


def claim(turn: Turn) -> list[Call]:
    """Takes the calls that are about a whole trip."""
    back_to_flights(turn)
    read_longer_stay(turn)
    verbs = {call.verb for call in turn.calls if "Always" not in call.prefixes}
    if _leaves_the_plan(turn, verbs):
        turn.planning = turn.search = None
    by_road = any((call.verb, call.word == "fly") in (("Go", False), ("Avoid", True)) for call in turn.calls)
    starts = verbs & set(STARTS) or by_road or (verbs == {"Avoid"} and not turn.before.wording.names_flights)
    is_aside = bool(turn.search and turn.before.focus in ("watch", "offer"))
    is_aside |= turn.before.awaiting == "erase" or "Reset" in verbs
    is_aside |= bool(turn.before.shown) and verbs <= {"Show", "Pick", "More", "Calendar"}
    if not verbs & set(WATCHING) and (starts or (turn.planning and (verbs & set(OWN) or not is_aside))):
        return _take(turn)
    if turn.before.focus == "plan" and verbs & {"Watch", "Judge"} and turn.planning and turn.planning.plan:
        turn.search = to_search(turn.planning.trip, turn.planning.plan) or turn.search
        if not turn.search and not verbs & {"From", "To", "Place"}:
            turn.calls.clear()
            turn.ran("write", "I only follow fares for a plan that flies all the way. Name a flight's route and day.")
    calls = [FOR_FLIGHTS.get(c.verb, c) for c in turn.calls if c.verb not in OWN or c.verb in FOR_FLIGHTS]
    # "We'd rather fly", and nothing else.
    turn.calls = calls or [Call("Find")] * bool(turn.calls)
    return []


def _answered(turn: Turn, planning: Planning, calls: Sequence[Call]) -> Planning:
    """After a yes, a no or a number."""
    verbs, offered = {call.verb for call in calls}, planning.repairs
    numbers = [int(call.word) for call in calls if call.verb in ("Pick", "Choose", "Show") and call.word.isdigit()]
    if not offered:
        return planning
    if numbers or ("Yes" in verbs and "Fixed" not in verbs):
        if 1 <= (number := next(iter(numbers), 1)) <= len(offered):
            return Planning(trip=offered[number - 1].trip, earlier=offered[number - 1].plan)
        turn.refuse(f"There is no option {number}.")
    elif verbs in ({"No"}, {"More"}):
        return planning.but(declined=(*planning.declined, *(repair.changes for repair in offered)))
    return planning


def _calendar(turn: Turn, plan: Plan | None) -> None:
    if plan:
        turn.reply.files.append(calendar_file(f"trip-{plan.days[0].date}", plan_events(plan), turn.now))
    turn.say("Here is the trip for your calendar. Nothing is booked yet." if plan else "There is no plan to export.")


def _is_only_richer(before: Trip, after: Trip) -> bool:
    """More money, or no longer the cheapest, asks for a better plan and not for the same one."""
    wishes = after.search.filters.but(max_price=before.budget, sort=before.search.filters.sort)
    same = after.but(search=after.search.but(filters=wishes, price_each=before.search.price_each)) == before
    more = before.budget is not None and (after.budget is None or after.budget > before.budget)
    return same and (more or (before.wants_cheapest and not after.wants_cheapest))


def _solve(turn: Turn, planning: Planning, calls: Sequence[Call], supply: Supply) -> Planning:
    from agent.planner.planner import plan_trip  # Z3 is slow to import, and most turns do not need it.

    trip, earlier, verbs = planning.trip, planning.earlier, {call.verb for call in calls}
    cheaper = parts_named(calls, "Cheaper")
    touch_up = (
        "Replace" in verbs or {"hotel", "food", "sights", "transport"} & set(cheaper) or verbs >= {"Visit", "Shift"}
    )
    turn.progress("Planning your trip")
    outcome = plan_trip(Brief(trip, earlier, cheaper, bool(earlier and touch_up), planning.declined), supply, Clock())
    is_unchanged = touch_up and verbs <= {"Cheaper", "Replace"} and turn.planning and turn.planning.plan
    if plan := outcome.plan or (earlier if is_unchanged else None):
        if turn.planning and not outcome.plan:
            trip = turn.planning.trip
        for part in (*cheaper, *parts_named(calls, "Replace")):
            if earlier and part in parts_of(plan) and parts_of(plan)[part] == parts_of(earlier)[part]:
                kind = "cheaper" if part in cheaper else "better" if wants_better(turn) else "other"
                turn.say(plan_words.nothing_else(part, kind))
        turn.say(plan_words.difference(plan, earlier if turn.planning and turn.planning.plan else None))
        turn.reply.closing += plan_words.about_the_search(outcome, supply)
        return Planning(trip=trip, plan=plan)
    turn.reply.closing += plan_words.no_plan(trip, outcome, supply, has_refused=bool(trip.fixed or planning.declined))
    turn.reply.closing += turn.offer([repair.text for repair in outcome.repairs])
    turn.repairs = [Choice(text=each.text, search=each.trip.search, changes=each.changes) for each in outcome.repairs]
    if outcome.repairs:
        take = '"yes" for the first, "option 2"' if len(outcome.repairs) > 1 else '"yes" to do that'
        turn.reply.hints.append(f"Say {take}, or tell me what is fixed or what else could change.")
    return planning.but(plan=None, repairs=tuple(outcome.repairs))


def _show(reply: Reply, trip: Trip, plan: Plan, supply: Supply) -> None:
    reply.sections += plan_days.sections(plan, trip, supply)
    reply.closing[:0] = plan_days.footnotes(plan, trip, supply)
    if trip.travel_only:
        buttons = [Button("Add stays, meals and sights", "Plan")]
        hint = 'Say "plan it all" to add stays, meals and sights'
    else:
        reply.buttons.append([Button("Cheaper stay", "Cheaper hotel"), Button("Another stay", "Replace hotel")])
        buttons = [] if trip.wants_cheapest else [Button("Cheapest plan", "Sort price")]
        hint = 'Tell me what to change ("cheaper hotel", "one more day")'
    reply.buttons.append([*buttons, Button("Calendar", "Calendar")])
    reply.hints.append(f'{hint}, or say "calendar" for an .ics file.')


def act(turn: Turn, calls: Sequence[Call], source: FareSource, guide: Guide) -> bool:
    """Whether the turn is about a whole trip."""
    is_search = not (calls or turn.planning or turn.has(*WATCHING)) and turn.has(*searching.VERBS)
    if is_search and guide.has_flights and is_whole_trip(turn):
        # A catalog's own timetable stands in for the providers, and only a plan uses it.
        calls = _take(turn)
    came_back = "undo" in turn.tools and turn.planning and turn.planning != turn.before.planning
    new_profile = bool({"remember", "forget"} & set(turn.tools))
    follows_profile = new_profile and turn.planning and turn.before.focus == "plan" and not turn.on_home_page
    if not (calls or came_back or follows_profile):
        return False
    turn.ran("plan_trip")
    if turn.planning and turn.planning.plan:
        calls = [Call("Replace", "all") if call.verb == "More" else call for call in calls]
    atlas, verbs = atlas_of(guide), {call.verb for call in calls}
    before = starting_point(turn, calls, atlas)
    if before.plan and verbs and verbs <= {"Yes", "No", "Calendar"}:
        if "Calendar" in verbs:
            _calendar(turn, before.plan)
        else:
            turn.say('Enjoy the trip! Say "calendar" for an .ics file.' if "Yes" in verbs else "What should I change?")
        return True
    planning = _answered(turn, before, calls)
    trip = edit_plan(turn, planning, calls, atlas)
    if planning.repairs and trip == planning.trip and not verbs & {"Plan", "From"}:
        trip = insisting(trip, calls)
    if trip != planning.trip or verbs & {"Cheaper", "Replace"} or new_profile:
        earlier = None if _is_only_richer(planning.trip, trip) and planning.plan else planning.plan or planning.earlier
        is_refusal = trip.but(fixed=()) == planning.trip.but(fixed=())
        planning = Planning(trip=trip, earlier=earlier, declined=planning.declined if is_refusal else ())

    if trip.missing:
        turn.asking = list(trip.missing)
        turn.reply.closing.append(question(trip.missing, {"return": "for how long"}))
    else:
        supply = Supply(trip, turn.profile, source, guide, turn.now)
        planning = planning if planning.plan else _solve(turn, planning, calls, supply)
        if planning.plan and not (turn.refused and planning == before):
            _show(turn.reply, planning.trip, planning.plan, supply)
    turn.reply.summary = plan_words.trip_words(planning.trip, turn.profile, turn.today, discreet=turn.in_group)
    if "Calendar" in verbs:
        _calendar(turn, planning.plan)
    turn.planning = planning
    return True
