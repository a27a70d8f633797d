import pytest

from browsing import Client
from turnkit_web.server import Server


@pytest.fixture(scope="module")
def server():
    with Server(port=0) as running:
        yield running


@pytest.fixture
def client(server):
    return Client(server.address)
