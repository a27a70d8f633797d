import pytest

from browsing import Client
from turnkit_web import store
from turnkit_web.server import Server


@pytest.fixture(autouse=True)
def own_data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "default_path", lambda: tmp_path / "data" / "matches.db")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(port=0, db=tmp_path_factory.mktemp("server") / "matches.db") as running:
        yield running


@pytest.fixture
def client(server):
    return Client(server.address)
