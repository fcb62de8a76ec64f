import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

REFERENCE_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile(
    "quick", derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("reference") and not REFERENCE_DATA.is_dir():
        pytest.skip("the reference data is not beside this checkout")


@pytest.fixture(scope="session")
def reference_data():
    return REFERENCE_DATA


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["NETLOUPE_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
