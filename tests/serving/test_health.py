"""Real processes, each with its roles."""

import json
import socket

from sqlalchemy import create_engine, make_url

from benchmarks.crowd import FAULTS, Crowd
from benchmarks.fleet import environment_for, fleet
from benchmarks.served import Served
from benchmarks.servers import until
from tests.fares.server import Reply
from tests.platforms.telegram_server import TelegramServer

STAGES = ("wait", "read", "understand", "act", "commit", "send")


def test_each_role_reports_its_own_work_and_logs_no_secret(database, model_path):
    with fleet(["gateway", "worker", "scheduler"], database, log_level="debug") as bots:
        gateway, worker, _ = bots.members
        bots.telegram.fail(500)
        (crowd := Crowd(bots.servers, 2)).search(*crowd.names)
        bots.rest()
        assert not any(crowd.tally(bots.engine)[fault] for fault in FAULTS)
        assert [worker.metric("farebird_turn_seconds_count", stage=stage) >= 2 for stage in STAGES] == [True] * 6
        assert [each.metric("farebird_turns_total", outcome="answered") for each in bots.members] == [0, 2, 0]

        worker.process.terminate()
        assert worker.process.wait() == 0
        crowd.move(*crowd.names)
        crowd.await_confirmed()
        assert [gateway.metric("farebird_queue_depth", queue=name) for name in ("inbox", "outbox")] == [2, 0]
        logs = "".join(member.log.read_text() for member in bots.members)
    assert sum("calls" in json.loads(line) for line in logs.splitlines()) == 2
    secrets = (bots.telegram.token.partition(":")[2], bots.slack.bot_token, bots.slack.app_token, "Boston")
    assert [secret for secret in secrets if secret in logs] == []


def test_a_failing_source_is_counted(google, model_path):
    google.script(Reply(status=403))
    with fleet(demo=False, **dict.fromkeys(("google_url", "wikivoyage_url", "overpass_url"), google.url)) as bots:
        Crowd([bots.telegram], 1).search("user0")
        bots.rest()
        assert bots.workers[0].metric("farebird_provider_errors_total", source="google") == 1


def test_without_its_database_or_model_a_worker_is_alive_but_not_ready(postgresql, google):
    google.script({"status": "ok"})
    with fleet(database=postgresql, model_url=google.url) as bots:
        (bot,), url = bots.members, make_url(postgresql)
        google.script(Reply(status=503))
        assert (bot.answers("healthz"), bot.answers("readyz")) == (True, False)
        google.script({"status": "ok"})
        assert bot.answers("readyz")

        server = create_engine(url.set(database="postgres"), isolation_level="AUTOCOMMIT")
        with server.connect() as connection:
            connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS false")
            connection.exec_driver_sql(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", (url.database,)
            )
            assert [bot.answers(page) for page in ("healthz", "readyz", "metrics")] == [True, False, True]
            connection.exec_driver_sql(f"ALTER DATABASE {url.database} ALLOW_CONNECTIONS true")
        server.dispose()
        bots.await_ready()


def test_a_taken_port_does_not_stop_the_bot(database, tmp_path):
    with TelegramServer() as telegram, socket.create_server(("127.0.0.1", 0)) as taken:
        environment = environment_for([telegram], database, health_port=taken.getsockname()[1])
        gateway = Served("gateway", tmp_path / "log", environment, demo=True)
        gateway.start()
        try:
            telegram.say("ana", "hello")
            until(lambda: not telegram.unconfirmed, "the message to be stored", 90)
        finally:
            gateway.kill()
    assert "FAREBIRD_HEALTH_PORT" in gateway.log.read_text()
