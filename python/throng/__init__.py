"""Throng: a real-time simulator of a living city.

    import throng

    with throng.Simulator("town", {"dt": 0.5}) as town:
        town.run(60)
        cars = town.vehicles()
        print(cars.speed.mean(), cars.to_pandas())

`throng.gym` has a Gymnasium environment for signal control, and `throng.libsumo` stands in for SUMO's module.
Lengths are in metres, times in seconds, and headings in radians anticlockwise from +x.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import Checkpoint, InputError
from ._native import version as __version__

if TYPE_CHECKING:
    from .results import Results, read_results
    from .simulator import Phase, Simulator
    from .tables import EventType, Kind, Lists, Table, Turn

__all__ = [
    "Checkpoint", "EventType", "InputError", "Kind", "Lists", "Phase", "Results", "Simulator", "Table", "Turn",
    "__version__", "read_results",
]

# These are loaded when they are first used. NumPy takes longer to import than throng.libsumo, which does without
# it, takes to run an hour.
_HOMES = {
    "Results": "results", "read_results": "results", "Phase": "simulator", "Simulator": "simulator",
    "EventType": "tables", "Kind": "tables", "Lists": "tables", "Table": "tables", "Turn": "tables",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("gym", "libsumo", *_HOMES.values()):
            return import_module(f".{name}", __name__)
        if name not in _HOMES:
            raise AttributeError(f"module 'throng' has no attribute {name!r}")
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
