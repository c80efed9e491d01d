"""Three workers on PostgreSQL answer messages and check watches under random kills: `python -m benchmarks.load`."""

import json
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import typer
from sqlalchemy import Text, cast, update

from agent.account import Account
from agent.address import Address
from agent.travel.money import Money
from agent.travel.watch import Threshold, Watch
from benchmarks.crowd import FAULTS, Crowd
from benchmarks.fleet import Fleet, fleet
from benchmarks.servers import postgres, until
from benchmarks.watch_market import search_for, trips
from storage.accounts import write_account
from storage.tables.accounts import WatchRow
from storage.tables.queues import InboxRow
from storage.watches import AT_ONCE

ROLES = ("gateway", *["worker scheduler"] * 3)
WATCHES_EACH, SHARING = 4, 10
SEARCHES_ONE_IN = 10
MOST_WAITING = 100
MET, NEVER_MET = (Threshold(below=Money(Decimal(dollars), "USD")) for dollars in (50_000, 1))
UNCHECKED = ~cast(WatchRow.standing, Text).contains("trip")
ALERT_FAULTS = ("alerts_lost", "alerts_made_twice")


def _add_watches(bots: Fleet, crowd: Crowd, count: int, chance: Random) -> None:
    """Each of the crowd has one that its first check must alert on. The rest belong to them and to silent users."""
    now = datetime.now(UTC)
    noon = f"{12 - now.hour:+03}00"
    watched = trips(-(-count // SHARING), now.date() + timedelta(35), 200, chance) * SHARING
    chance.shuffle(watched)
    # Whoever has a watch has written before. Telegram refuses an alert for anyone else, and their watches are paused.
    for name, server in crowd.servers.items():
        server.open_chat(name)
    with bots.engine.begin() as connection:
        for owner, at in enumerate(range(0, count, WATCHES_EACH)):
            talks = owner < len(crowd.names)
            user = crowd.account_of(crowd.names[owner]) if talks else f"telegram:{owner}"
            platform, _, chat = user.partition(":")
            watches = tuple(
                Watch(
                    id=number,
                    search=search_for(trip),
                    threshold=MET if talks and number == 1 else NEVER_MET,
                    address=Address(platform=platform, id=chat),
                    zone=noon,
                )
                for number, trip in enumerate(watched[at : min(count, at + WATCHES_EACH)], 1)
            )
            write_account(connection, user, Account(), Account(watches=watches))


def _finish_watches(bots: Fleet) -> int:
    """A killed check's lease lasts 15 minutes. Those that are left are ended now, and counted."""
    bots.await_ready()
    until(lambda: not bots.count(WatchRow, UNCHECKED, WatchRow.lease.is_(None)), "the watches to be checked", 1200)
    for worker in bots.workers:
        worker.process.terminate()
    if any([worker.process.wait() for worker in bots.workers]):  # noqa: C419
        raise SystemExit("A worker did not stop cleanly at SIGTERM.")
    with bots.engine.begin() as connection:
        ended = connection.execute(update(WatchRow).where(WatchRow.lease.is_not(None)).values(due=AT_ONCE)).rowcount
    for worker in bots.workers:
        worker.start()
    until(lambda: not bots.count(WatchRow, UNCHECKED), "the interrupted watches to be checked", 600)
    return ended


def _alerts(crowd: Crowd) -> Counter[str]:
    """An alert's buttons name its scene, so one that was made twice differs from one that was only sent again."""
    counts = Counter(dict.fromkeys(("alerts", *ALERT_FAULTS), 0))
    for name, server in crowd.servers.items():
        shown = [message.buttons["Pause"] for message in server.chats[name] if "Pause" in message.buttons]
        made = len(set(shown))
        counts.update(alerts=made, alerts_lost=not made, alerts_made_twice=max(0, made - 1))
        counts.update(alerts_sent_twice=len(shown) - made)
    return counts


def main(messages: int = 5000, users: int = 500, watches: int = 10_000, kills: int = 20, seed: int = 0) -> None:
    """Fails if a message is lost, applied twice or answered out of order, or an alert is lost or made twice."""
    if watches < users * WATCHES_EACH or messages > 50 * users or kills > messages:
        raise typer.BadParameter(f"each user needs {WATCHES_EACH} watches, and sends at most 50 messages")
    chance = Random(seed)
    with postgres() as server, fleet(ROLES, server.url, threads=1) as bots:
        crowd, started = Crowd(bots.servers, users), time.perf_counter()
        _add_watches(bots, crowd, watches, chance)
        # In runs of up to three, so that a user has several messages waiting when a worker dies.
        runs = [[name] * 3 for name in crowd.names for _ in range(-(-messages // users // 3))]
        chance.shuffle(runs)
        senders = [name for run in runs for name in run][:messages]
        victims = {at: chance.choice(bots.members) for at in chance.sample(range(messages), kills)}
        for at, name in enumerate(senders):
            (crowd.move if chance.randrange(SEARCHES_ONE_IN) else crowd.search)(name)
            if at in victims:
                bots.kill(victims[at])
                victims[at].start()
            if not at % 10:
                crowd.await_confirmed(but=10)
                until(lambda: bots.count(InboxRow) < MOST_WAITING, "the workers to catch up")
        leases = _finish_watches(bots)
        bots.rest()
        counts = {**crowd.tally(bots.engine), **_alerts(crowd), "watches": bots.count(WatchRow, ~UNCHECKED)}
        killed = Counter(victim.roles.split()[0] for victim in victims.values())
        seconds = round(time.perf_counter() - started)
    typer.echo(json.dumps({"users": users, "kills": killed, **counts, "leases_ended": leases, "seconds": seconds}))
    raise typer.Exit(any(counts[fault] for fault in (*FAULTS, *ALERT_FAULTS)))


if __name__ == "__main__":
    typer.run(main)
