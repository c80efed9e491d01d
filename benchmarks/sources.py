"""What an answer costs from memory, from the database's cache, and from a service on loopback that answers at once."""

import argparse
import json
import threading
import time
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

from pydantic import HttpUrl, SecretStr

from agent.travel.fares import FareQuery, FareSource
from agent.travel.search import Party
from bot.settings import Settings
from bot.sources import build_sources
from storage.database import open_database


def _reply(offers: int) -> bytes:
    def row(number: int) -> object:
        flight = {
            "departure_airport": {"id": "JFK", "time": "2027-03-10 08:00"},
            "arrival_airport": {"id": "SFO", "time": "2027-03-10 11:00"},
            "duration": 360,
            "airplane": "Airbus A321",
            "airline": "Delta",
            "flight_number": f"DL {number}",
        }
        return {"flights": [flight], "price": 200 + number}

    return json.dumps({"search_parameters": {}, "other_flights": [row(1 + each) for each in range(offers)]}).encode()


def _median_microseconds(source: FareSource, queries: list[FareQuery], now: datetime) -> float:
    times = []
    for query in queries:
        start = time.perf_counter()
        source.fares(query, now)
        times.append(time.perf_counter() - start)
    return 1e6 * median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=200)
    parser.add_argument("--offers", type=int, default=100, help="in each answer")
    parser.add_argument("--database", help="an empty one; by default SQLite in a temporary folder")
    options = parser.parse_args()
    body, now = _reply(options.offers), datetime.now(UTC)

    class Service(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + body)

    days = (now.date() + timedelta(number) for number in range(options.queries))
    queries = [FareQuery(("JFK",), ("SFO",), day, None, Party(), "economy", "USD") for day in days]
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server, TemporaryDirectory() as folder:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings = Settings(
            fares=("serpapi",),
            serpapi_url=HttpUrl(f"http://127.0.0.1:{server.server_port}"),
            serpapi_key=SecretStr(uuid4().hex),
            serpapi_budget=10**9,
            serpapi_per_minute=10**9,
        )
        engine = open_database(options.database or f"sqlite:///{Path(folder) / 'farebird.db'}")
        worker, other = (build_sources(settings, engine, demo=False).chat for _ in range(2))
        for label, source in (("from the service", worker), ("from the database", other), ("from memory", other)):
            print(f"{label:18} {_median_microseconds(source, queries, now):9.1f} µs")
        server.shutdown()
        engine.dispose()


if __name__ == "__main__":
    main()
