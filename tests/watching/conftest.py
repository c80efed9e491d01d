import pytest

from tests.fares.server import Server
from tests.watching.desk import Desk


@pytest.fixture
def server():
    with Server() as server:
        yield server


def _desk(database, server):
    desk = Desk(database, server)
    desk.sell(300)
    return desk


@pytest.fixture
def desk(database, server):
    return _desk(database, server)


@pytest.fixture
def each_desk(each_database, server):
    return _desk(each_database, server)
