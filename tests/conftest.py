import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "quick", derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_collection_modifyitems(items):
    """The long files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.parent.name not in ("browser", "tests"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("reference") and not REFERENCE_DATA.is_dir():
        pytest.skip("the reference data is not beside this checkout")


@pytest.fixture(scope="session")
def reference_data():
    return REFERENCE_DATA


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["NETLOUPE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["NETLOUPE_DATA_DIR"] = str(tmp_path_factory.mktemp("data"))


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run `netloupe` with these arguments, in this process."""
    from netloupe_explorer.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["netloupe", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
