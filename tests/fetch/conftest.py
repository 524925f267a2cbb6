from types import SimpleNamespace

import pytest
from fetch.mock_services import Services

from dataome.fetch import client


@pytest.fixture(autouse=True)
def services(monkeypatch):
    """Every test here talks to the loopback server alone."""
    with Services() as server:
        assert server.environment.keys() == client.ADDRESSES.keys()
        for name, value in (server.environment | {"no_proxy": "127.0.0.1"}).items():
            monkeypatch.setenv(name, value)
        for name in ("NCBI_API_KEY", "NCBI_EMAIL"):
            monkeypatch.delenv(name, raising=False)
        yield server


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The client's sleeps, on a clock that only they advance."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept))
    monkeypatch.setattr(client, "time", clock)
    return slept
