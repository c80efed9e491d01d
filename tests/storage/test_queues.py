from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, insert, select, update

from agent.address import Address
from agent.replies.attachments import File
from agent.replies.buttons import Button
from agent.replies.reply import Reply
from storage import inbox
from storage.codes import code_in, make_code, read_code
from storage.database import open_database, reading
from storage.outbox import Part, enqueue
from storage.pruning import BATCH, prune
from storage.queue import INBOX, OUTBOX
from storage.scenes import read_scene
from storage.tables.people import CodeRow
from storage.tables.queues import InboxRow, OutboxRow, ReceiptRow, SceneRow

ANA = Address(platform="telegram", id="1")
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def engine(each_database):
    engine = open_database(each_database)
    yield engine
    engine.dispose()


def do(engine, work, *args, **named):
    with engine.begin() as connection:
        return work(connection, *args, **named)


def add(engine, *lanes):
    with engine.begin() as connection:
        for number, lane in enumerate(lanes):
            INBOX.add(connection, platform="telegram", lane=lane, body={"number": number})


def claim(engine, holder="one", most=10, queue=INBOX, **named):
    return do(engine, queue.claim, holder, ["telegram"], most, **named)


def end_leases(engine):
    do(engine, lambda db: db.execute(update(InboxRow).values(due=LONG_AGO)))


def test_a_read_does_not_wait_for_a_writer(engine):
    with engine.begin() as writing:
        INBOX.add(writing, platform="telegram", lane="ana", body={})
        with reading(engine) as connection:
            assert INBOX.depth(connection).rows == 0
    assert do(engine, INBOX.depth).rows == 1


def test_a_lane_gives_one_row_at_a_time_and_holds_up_no_other(engine):
    add(engine, "ana", "ana", "ben")
    first, other = claim(engine)
    assert (first.body, other.lane, claim(engine, "two")) == ({"number": 0}, "ben", [])
    do(engine, INBOX.release, first, 60)
    assert claim(engine) == []
    end_leases(engine)
    first, _ = claim(engine)
    assert do(engine, INBOX.finish, first)
    assert [job.body for job in claim(engine)] == [{"number": 1}]


def test_a_holder_whose_lease_was_taken_can_change_nothing(engine):
    add(engine, "ana")
    (stale,) = claim(engine)
    end_leases(engine)
    assert claim(engine, in_hand=[stale.id]) == []
    (fresh,) = claim(engine, "two")
    do(engine, INBOX.release, stale)
    assert (fresh.tries, do(engine, INBOX.finish, stale), claim(engine)) == (2, False, [])
    assert do(engine, INBOX.finish, fresh)


def test_a_renewed_lease_holds_until_a_takeover(engine):
    add(engine, "ana")
    (job,) = claim(engine)
    end_leases(engine)
    do(engine, INBOX.renew, "one", [job.id])
    assert claim(engine, "two") == []
    do(engine, INBOX.take_over)
    assert [each.id for each in claim(engine, "two")] == [job.id]


def test_a_worker_leaves_the_rows_of_a_platform_that_it_lacks(engine):
    do(engine, INBOX.add, platform="slack", lane="ana", body={})
    assert claim(engine) == []


def test_several_workers_take_each_row_once_and_in_order(engine):
    add(engine, *(f"user {number % 10}" for number in range(100)))
    taken = []

    def work(holder):
        while jobs := claim(engine, holder, most=2):
            for job in jobs:
                taken.append(job.body["number"])
                assert do(engine, INBOX.finish, job)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, "abcd"))
    assert sorted(taken, key=lambda number: number % 10) == sorted(range(100), key=lambda number: number % 10)


def test_of_two_deliveries_at_once_one_is_new(engine):
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(lambda _: do(engine, inbox.is_new, "slack", "key"), range(8))) == 1
    assert do(engine, inbox.is_new, "telegram", "key")


def test_a_reply_overtakes_alerts_and_keeps_its_parts_in_order(engine):
    do(engine, enqueue, "ana", ANA, Reply(["alert"]))
    reply = Reply(["null \0 and \U0001f426"], buttons=[[Button("More", "More")]], files=[File("a.ics", "text")])
    do(engine, enqueue, "ana", ANA, reply, prompted=True)
    parts = []
    while jobs := claim(engine, most=1, queue=OUTBOX):
        parts.append(Part.model_validate(jobs[0].body))
        do(engine, OUTBOX.finish, jobs[0])
    words, file, alert = parts
    assert (words.reply.opening, file.file, alert.reply) == (reply.opening, reply.files[0], Reply(["alert"]))
    assert do(engine, read_scene, "ana", words.scene).calls == ["More"]
    assert do(engine, read_scene, "ben", words.scene) is None


def test_a_code_is_found_in_any_case_and_expires(engine):
    code = do(engine, make_code, "link", "ana")
    assert do(engine, read_code, code_in(f"here: {code.lower()}.")) == ("link", "ana")
    assert code_in("2027-2028-2029 or from-here-then") is None
    do(engine, lambda db: db.execute(update(CodeRow).values(expires=LONG_AGO)))
    assert do(engine, read_code, code) is None


def test_pruning_takes_only_what_is_old_and_never_an_unanswered_message(engine):
    def counts():
        tables = (ReceiptRow, OutboxRow, SceneRow, CodeRow, InboxRow)
        return [do(engine, lambda db, each=each: db.scalar(select(func.count()).select_from(each))) for each in tables]

    old = [{"digest": str(number), "created": LONG_AGO} for number in range(BATCH + 1)]
    do(engine, lambda db: db.execute(insert(ReceiptRow), old))
    do(engine, inbox.is_new, "slack", "key")
    do(engine, enqueue, "ana", ANA, Reply(["alert"], buttons=[[Button("More", "More")]]))
    do(engine, make_code, "link", "ana")
    add(engine, "ana")
    prune(engine, datetime.now(UTC))
    assert counts() == [1, 1, 1, 1, 1]
    prune(engine, datetime.now(UTC) + timedelta(days=31))
    assert counts() == [0, 0, 0, 0, 1]
