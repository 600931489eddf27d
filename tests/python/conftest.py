import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def sumo_fixture():
    return lambda name: str(ROOT / "tests/fixtures/sumo" / name)


@pytest.fixture
def resco():
    def path_of(name):
        path = Path(os.environ.get("THRONG_DATA", "nowhere"), "sumo", name, f"{name}.sumocfg")
        if not path.is_file():
            pytest.exit(f"THRONG_DATA has no sumo/{name}", int(os.environ.get("THRONG_SKIPPED_STATUS", 1)))
        return str(path)

    return path_of


@pytest.fixture
def crossroads():
    return ROOT / "examples/python/crossroads.toml"
