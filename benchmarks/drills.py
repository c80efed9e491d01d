"""Breaks one thing under a running `farebird serve`, and checks that it comes through: `python -m benchmarks.drills`.

Nothing is restarted but the thing that was broken. A drill that waits in vain for a recovery ends in TimeoutError.
"""

import json
import resource
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.crowd import FAULTS, Crowd
from benchmarks.fleet import Fleet, fleet
from benchmarks.servers import LlamaServer, postgres, running, until
from bot.serving.gateway import SECONDS_EACH, TOO_FAST
from bot.serving.worker import KEPT
from storage.accounts import SqlAccounts
from storage.tables.queues import InboxRow
from tests.fares.google_server import page_of
from tests.fares.queries import offer
from tests.fares.server import Reply, Server

APART = ("gateway", "worker", "worker", "scheduler")
DISK_BYTES = 16 << 20
FLOOD = 1000
HANG_SECONDS = 20
IN_HAND = InboxRow.holder.is_not(None)

Report = Mapping[str, object]


def _require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"Not so: {what}.")


def _seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return round(time.perf_counter() - started, 1)


def _mid_turn(bots: Fleet, crowd: Crowd, *names: str) -> None:
    crowd.search(*names)
    crowd.await_confirmed()
    until(lambda: bots.count(InboxRow, IN_HAND), "a turn to begin", 10)


def _recovery(bots: Fleet, crowd: Crowd) -> Report:
    """Once all that waited is answered, everyone says one more thing."""
    seconds = _seconds(bots.rest)
    bots.await_ready()
    crowd.move(*crowd.names)
    bots.rest()
    return {"recovered_in_seconds": seconds, **crowd.tally(bots.engine)}


def worker_killed(users: int) -> Report:
    with postgres() as server, fleet(APART, server.url) as bots:
        crowd, (victim, survivor) = Crowd(bots.servers, users), bots.workers
        # Held still for a moment, so that the turns in hand are the victim's.
        survivor.process.send_signal(signal.SIGSTOP)
        _mid_turn(bots, crowd, *crowd.names[: users // 2])
        victim.kill()
        bots.members.remove(victim)
        _require(cut_off := bots.count(InboxRow, IN_HAND), "the worker died in mid-turn")
        survivor.process.send_signal(signal.SIGCONT)
        crowd.move(*crowd.names)
        others = _seconds(lambda: crowd.await_answers(crowd.names[users // 2 :]))
        return {"turns_cut_off": cut_off, "others_served_in_seconds": others, **_recovery(bots, crowd)}


def postgresql_restarted(users: int) -> Report:
    with postgres() as server, fleet(APART, server.url) as bots:
        crowd = Crowd(bots.servers, users)
        _mid_turn(bots, crowd, *crowd.names)
        server.kill()
        crowd.move(*crowd.names)
        for member in bots.members:
            _require(member.answers("healthz") and not member.answers("readyz"), "a process is alive but not ready")
        time.sleep(5)
        _require(sum(chat.unconfirmed for chat in bots.servers) == users, "what cannot be stored is not confirmed")
        server.start()
        return _recovery(bots, crowd)


def llama_server_gone(users: int) -> Report:
    with running(LlamaServer()) as model, fleet(model_url=model.url) as bots:
        crowd = Crowd(bots.servers, users)
        _mid_turn(bots, crowd, *crowd.names[: users // 2])
        model.kill()
        crowd.move(*crowd.names)
        for name, chat in crowd.servers.items():
            chat.wait(name, KEPT)
        _require(not bots.workers[0].answers("readyz"), "the worker says that it is not ready")
        # Commands and buttons need no model.
        bots.telegram.say("bystander", "/watches")
        others = _seconds(lambda: bots.telegram.wait("bystander", "watch"))
        model.start()
        return {"others_served_in_seconds": others, **_recovery(bots, crowd)}


@contextmanager
def _small_disk() -> Iterator[Path]:
    """A plain folder where mounting is not permitted."""
    with TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", folder]
        is_mounted = not subprocess.run(mount, capture_output=True).returncode
        try:
            yield Path(folder)
        finally:
            if is_mounted:
                subprocess.run(["umount", folder], check=True)  # noqa: S607


@contextmanager
def _filled(disk: Path, process: int) -> Iterator[str]:
    if disk.is_mount():
        with suppress(OSError):
            (disk / "ballast").write_bytes(bytes(DISK_BYTES))
        yield "a full tmpfs"
        (disk / "ballast").unlink()
    else:
        _, hard = before = resource.prlimit(process, resource.RLIMIT_FSIZE)
        resource.prlimit(process, resource.RLIMIT_FSIZE, (max(file.stat().st_size for file in disk.iterdir()), hard))
        yield "a limit on the size of files"
        resource.prlimit(process, resource.RLIMIT_FSIZE, before)


def disk_full(users: int) -> Report:
    with _small_disk() as disk, fleet(database=f"sqlite:///{disk}/farebird.db") as bots:
        crowd, (bot,) = Crowd(bots.servers, users), bots.members
        _mid_turn(bots, crowd, *crowd.names)
        with _filled(disk, bot.process.pid) as how:
            crowd.move(*crowd.names)
            until(lambda: bot.metric("farebird_database_errors_total") > users, "writes to fail")
            until(lambda: bot.answers("healthz") and not bot.answers("readyz"), "the process to be alive but not ready")
        return {"by": how, **_recovery(bots, crowd)}


def provider_hangs(users: int) -> Report:
    departs = datetime.now(UTC).replace(hour=18) + timedelta(21)
    with Server() as google:
        addresses = dict.fromkeys(("google_url", "wikivoyage_url", "overpass_url"), google.url)
        with fleet(demo=False, source_timeout=HANG_SECONDS, google_per_minute=600, **addresses) as bots:
            crowd, waiting = Crowd(bots.servers, users), [f"searcher{number}" for number in range(users)]
            google.script(Reply(fault="stall"))
            for days, name in enumerate(waiting, 30):
                bots.telegram.say(name, f"one way from Boston to Miami in {days} days")
            until(lambda: google.requests, "a search to reach the provider")
            crowd.move(*crowd.names)
            others = _seconds(lambda: crowd.await_answers(crowd.names))
            _require(bots.count(InboxRow) >= users, "the others were served while every search hung")
            for name in waiting:
                bots.telegram.wait(name, "try again")
            _require(bots.workers[0].metric("farebird_provider_errors_total", source="google"), "errors are counted")
            google.script(page_of([offer(234, origin="BOS", destination="DEN", departs=departs)]))

            def finds_fares() -> bool:
                bots.telegram.say("patient", f"one way from Boston to Denver on {departs:%d %B}")
                time.sleep(SECONDS_EACH)
                return any("$234" in message.text for message in bots.telegram.chats["patient"])

            pause = _seconds(lambda: until(finds_fares, "the provider to be tried again"))
            return {"others_served_in_seconds": others, **_recovery(bots, crowd), "recovered_in_seconds": pause}


def flood(users: int) -> Report:
    """What is past a sender's limit is skipped, and they are told. All that was kept must be answered."""
    with fleet() as bots:
        crowd, chat = Crowd(bots.servers, users), bots.telegram
        for _ in range(FLOOD):
            chat.say("flooder", "I live in Denver")
        crowd.search(*crowd.names)
        others = _seconds(lambda: crowd.await_answers(crowd.names))
        _require(bots.count(InboxRow), "the others were served before the flood was")
        bots.rest()
        chat.wait("flooder", TOO_FAST)
        kept = SqlAccounts(bots.engine).load(f"telegram:{chat.id_of('flooder')}").conversation.turns
        _require(kept == sum("home DEN" in each.text for each in chat.chats["flooder"]), "each kept one is answered")
        time.sleep(SECONDS_EACH)
        chat.say("flooder", "I live in Miami")
        chat.wait("flooder", "home MIA")
        return {"flood": FLOOD, "kept": kept, "others_served_in_seconds": others, **_recovery(bots, crowd)}


DRILLS = {
    drill.__name__.replace("_", "-"): drill
    for drill in (worker_killed, postgresql_restarted, llama_server_gone, disk_full, provider_hangs, flood)
}


def main(
    names: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(DRILLS)}. By default all.")] = None,
    users: Annotated[int, typer.Option(min=6, max=50)] = 20,
) -> None:
    """Fails if a confirmed message is lost, applied twice or answered out of order."""
    if unknown := set(names or ()) - DRILLS.keys():
        raise typer.BadParameter(f"there is no drill {', '.join(unknown)}")
    for name in names or DRILLS:
        typer.echo(json.dumps({"drill": name, **(report := DRILLS[name](users))}))
        _require(not any(report[fault] for fault in FAULTS), "every message was answered once, in order")


if __name__ == "__main__":
    typer.run(main)
