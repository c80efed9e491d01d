"""What a process counts and times, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

TURN_SECONDS = Histogram(
    "farebird_turn_seconds",
    "The time of each stage of a turn: wait, read, understand, act, commit and send.",
    ["stage"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300),
)
TURNS = Counter("farebird_turns", "Tries at a message, by how they ended.", ["outcome"])
SENDS = Counter("farebird_sends", "Tries at sending a reply or an alert, by how they ended.", ["platform", "outcome"])
QUEUE_DEPTH = Gauge("farebird_queue_depth", "Rows in the inbox or the outbox, for all processes together.", ["queue"])
QUEUE_AGE = Gauge("farebird_queue_oldest_seconds", "The age of a queue's oldest row.", ["queue"])
PROVIDER_ERRORS = Counter("farebird_provider_errors", "Calls to a source that failed for good.", ["source"])
DATABASE_ERRORS = Counter("farebird_database_errors", "Writes that met a restart, a full disk or a held lock.")
ALERTS = Counter("farebird_alerts", "Messages that watches put in the outbox.")
