"""A stand-in for SUMO's modules libsumo and traci, which runs the simulation in Throng.

    from throng import libsumo as traci

    traci.start(["sumo", "-c", "scenario.sumocfg"])
    traci.simulationStep()

`python -m throng.libsumo SCRIPT ARGS` runs a script as it is, with both modules replaced. A call or an option
that is not supported raises `Unsupported`, which names it.
"""

from __future__ import annotations

import atexit
import os
from functools import partial
from typing import TYPE_CHECKING, Any, Sequence

from .. import __version__
from . import constants, exceptions
from ._connection import Connection
from ._network import Logic, Phase
from ._run import Run
from .exceptions import FatalTraCIError, TraCIException, Unsupported

__all__ = [
    "FatalTraCIError", "TraCIException", "TraCILogic", "TraCIPhase", "Unsupported", "close", "constants", "edge",
    "exceptions", "getConnection", "getLabel", "getVersion", "hasGUI", "inductionloop", "isLibsumo", "isLibtraci",
    "isLoaded", "junction", "lane", "lanearea", "load", "route", "simulation", "simulationStep", "start", "switch",
    "trafficlight", "vehicle",
]

_API_VERSION = 20
_connections: dict[str, Connection] = {}
_label = "default"


def start(
    cmd: Sequence[object], port: int | None = None, numRetries: int = 0, label: str = "default",
    verbose: bool = False, traceFile: str | None = None, traceGetters: bool = True, stdout: object = None,
    doSwitch: bool = True,
) -> tuple[int, str]:
    """Takes SUMO's command line. As in libsumo, it ends any simulation that has the same label."""
    if traceFile is not None:
        raise Unsupported("start with a traceFile")
    if isinstance(cmd, str) or not cmd:
        raise TraCIException(f"start takes a list such as ['sumo', '-c', FILE], not {cmd!r}")
    _close(label)
    run = Run(cmd[1:])
    if "gui" in os.path.basename(str(cmd[0])):
        run.warn(["throng.libsumo has no window, and runs without one"])
    _connections[label] = Connection(partial(_close, label, run))
    _connections[label].bind(run)
    if doSwitch:
        switch(label)
    return getVersion()


def load(args: Sequence[object]) -> None:
    """Starts again, with other options."""
    start(["sumo", *args], label=_label)


def close(wait: bool = True) -> None:
    """Ends the simulation, and finishes its tripinfo."""
    _close(_label)


def switch(label: str) -> None:
    """Makes the module's names refer to the simulation that was started with that label."""
    global _label
    _current.bind(getConnection(label).run)
    _label = label


def getConnection(label: str = "default") -> Connection:
    """Any number of simulations can run side by side, each under its label."""
    if label not in _connections:
        raise TraCIException(f"Connection '{label}' is not known.")
    return _connections[label]


def getLabel() -> str:
    return _label


def getVersion() -> tuple[int, str]:
    return _API_VERSION, f"Throng {__version__}"


def isLoaded() -> bool:
    return _current.run is not None


def isLibsumo() -> bool:
    return True


def isLibtraci() -> bool:
    return False


def hasGUI() -> bool:
    return False


def _close(label: str, only: Run | None = None) -> None:
    run = _connections[label].run if label in _connections else None
    if run is None or only not in (None, run):
        return
    _connections.pop(label).bind(None)
    if _current.run is run:
        _current.bind(None)
    run.close()


@atexit.register
def _close_all() -> None:
    for label in list(_connections):
        _close(label)


_current = Connection(close)
simulation = _current.simulation
simulationStep = _current.simulationStep
trafficlight = _current.trafficlight
vehicle = _current.vehicle
route = _current.route
lane = _current.lane
edge = _current.edge
junction = _current.junction
inductionloop = _current.inductionloop
lanearea = _current.lanearea
TraCILogic = Logic
TraCIPhase = Phase

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # libsumo has the constants at its top level too.
        return getattr(constants if name.isupper() else _current, name)
