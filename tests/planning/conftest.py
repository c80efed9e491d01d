import pytest

from tests.conftest import Chat
from tests.planning.world import catalog


@pytest.fixture
def texas(database, tmp_path):
    return Chat(database, guide=catalog(tmp_path))
