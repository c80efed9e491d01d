"""Watches as a tick sees them: claimed under a lease when they are due, and written back afterwards."""

import logging
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from pydantic import ValidationError
from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, true, tuple_, update

from agent.travel.profile import Profile
from agent.travel.watch import Price, Watch
from agent.watching.outcome import Due, Outcome
from agent.watching.rules import Standing, begun
from agent.watching.timing import end_of, route_of
from storage.prices import add_prices
from storage.tables.accounts import UserRow, WatchRow
from storage.watches import WATCH

LEASE = timedelta(minutes=15)

Scope = Literal["all", "chats", "local"]
"""Local watches were made in the terminal or over the JSON protocol, and have no chat to go to."""

_SCOPES: dict[Scope, ColumnElement[bool]] = {
    "all": true(),
    "chats": WatchRow.chat.is_not(None),
    "local": WatchRow.chat.is_(None),
}
_ONE = (WatchRow.user_id == bindparam("owner"), WatchRow.id == bindparam("number"))

log = logging.getLogger(__name__)


def due_routes(connection: Connection, scope: Scope, now: datetime) -> Sequence[str]:
    """Those that the budget had no room for come first, and the longest waiting before the others."""
    in_line = func.min(WatchRow.standing["in_line_since"].as_string()).nulls_last()
    due = select(WatchRow.route).where(WatchRow.due <= now, _SCOPES[scope])
    ordered = due.group_by(WatchRow.route).order_by(in_line, func.min(WatchRow.due), WatchRow.route)
    return connection.scalars(ordered).all()


def claim(
    connection: Connection, scope: Scope, routes: Sequence[str], due_by: datetime, lease: str, now: datetime, most: int
) -> list[Due] | None:
    """None when there are no more."""
    chosen = (
        select(WatchRow.user_id, WatchRow.id)
        .where(WatchRow.route.in_(routes), WatchRow.due <= due_by, _SCOPES[scope])
        .order_by(WatchRow.route, WatchRow.due)
        .limit(most)
        .with_for_update(skip_locked=True)
        .cte()
        .prefix_with("MATERIALIZED")
    )
    taken = update(WatchRow).where(tuple_(WatchRow.user_id, WatchRow.id).in_(select(chosen)))
    taken = taken.values(lease=lease, due=now + LEASE)
    if not (rows := connection.execute(taken.returning(WatchRow.user_id, WatchRow.standing, *WATCH)).all()):
        return None
    users = select(UserRow.id, UserRow.profile).where(UserRow.id.in_({row.user_id for row in rows}))
    profiles, claimed = dict(connection.execute(users).all()), []
    for row in rows:
        try:
            watch, profile = Watch.model_validate(row._asdict()), Profile.model_validate(profiles[row.user_id])
            standing = Standing.model_validate(row.standing) if row.standing else begun(watch.threshold, watch.start)
        except ValidationError:
            log.error("A stored watch cannot be read, and is skipped")
        else:
            claimed.append(Due(row.user_id, watch, profile, standing))
    return sorted(claimed, key=lambda due: (due.standing.in_line_since or now, due.user, due.watch.id))


def record(connection: Connection, routes: Sequence[str], lease: str, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Writes those whose lease still stands, and returns them. Only for these may an alert be sent."""
    held = select(WatchRow.user_id, WatchRow.id).where(WatchRow.route.in_(routes), WatchRow.lease == lease)
    # A row that is locked is being changed by its user.
    ours = set(connection.execute(held.with_for_update(skip_locked=True)))
    kept = [outcome for outcome in outcomes if (outcome.due.user, outcome.due.watch.id) in ours]
    ended, going_on, prices = [], [], []
    for outcome in kept:
        watch, verdict = outcome.due.watch, outcome.verdict
        key = {"owner": outcome.due.user, "number": watch.id}
        if verdict.kind == "ended":
            ended.append(key)
            continue
        standing = verdict.standing.model_dump(mode="json", exclude_defaults=True)
        going_on.append(
            {**key, "standing": standing, "due": outcome.next_check, "route": route_of(watch.search), "lease": None}
        )
        if (finding := outcome.finding) and finding.best and verdict.fare:
            # To the minute, so that one check for many watches is one point.
            seen = outcome.now.replace(second=0, microsecond=0)
            prices.append((finding.trip, Price(seen, finding.best.offer.price), end_of(watch.search)))
    if ended:
        connection.execute(delete(WatchRow).where(*_ONE), ended)
    if going_on:
        connection.execute(update(WatchRow).where(*_ONE), going_on)
    add_prices(connection, prices)
    return kept
