"""The domains, bound to one simulation at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Callable, Iterable

from ._domain import Domain, Lacking, Listed
from ._roads import Edges, InductionLoops, Junctions, LaneAreas, Lanes
from ._run import Run
from ._signals import TrafficLights
from ._vehicles import Routes, Vehicles
from .exceptions import UnsupportedName

_LACKING = (
    "busstop", "calibrator", "chargingstation", "gui", "meandata", "multientryexit", "overheadwire", "parkingarea",
    "person", "poi", "polygon", "rerouter", "routeprobe", "variablespeedsign", "vehicletype",
)


class Simulation(Domain):
    _name = "simulation"

    def __init__(self, domains: Iterable[Listed]) -> None:
        self._domains = tuple(domains)

    def step(self, time: float = 0) -> list[tuple[str, dict[int, Any]]]:
        """As `simulationStep`."""
        return self._advance(time)

    def _advance(self, step: float = 0) -> list[tuple[str, dict[int, Any]]]:
        """One step, or as many as it takes to reach the time `step`. Returns the results of the subscriptions."""
        run = self._run
        if step == 0:
            run.step(False)
        goes_on = False
        while step != 0 and not run.has_reached(step):
            run.step(goes_on)
            goes_on = True
        if not run.subscriptions:
            return []
        return [it for domain in self._domains for it in domain.getAllSubscriptionResults().items()]

    def getTime(self) -> float:
        return self._run.time

    def getCurrentTime(self) -> int:
        return round(self._run.time * 1000)

    def getDeltaT(self) -> float:
        return self._run.dt

    def getEndTime(self) -> float:
        return self._run.options.seconds("end", -1.0)

    def getNetBoundary(self) -> tuple[tuple[float, float], tuple[float, float]]:
        west, south, east, north = map(float, self._run.network.boundary.split(","))
        return (west, south), (east, north)

    def getDepartedIDList(self) -> tuple[str, ...]:
        return tuple(self._run.ledger.departed())

    def getDepartedNumber(self) -> int:
        return len(self._run.ledger.departed())

    def getArrivedIDList(self) -> tuple[str, ...]:
        return tuple(self._run.ledger.arrived())

    def getArrivedNumber(self) -> int:
        return len(self._run.ledger.arrived())

    def getPendingVehicles(self) -> tuple[str, ...]:
        return tuple(self._run.now["backlog.name"])

    def getMinExpectedNumber(self) -> int:
        """Those on the road and those still to come, where a flow counts as one."""
        return self._run.ledger.expected() + len(self._run.planned_vehicles)

    def getStartingTeleportIDList(self) -> tuple[str, ...]:
        """Throng never teleports."""
        self.getTime()  # it is refused like any other, unless a simulation runs
        return ()

    def getStartingTeleportNumber(self) -> int:
        return len(self.getStartingTeleportIDList())

    getEndingTeleportIDList = getStartingTeleportIDList
    getEndingTeleportNumber = getStartingTeleportNumber


class Connection:
    """What `getConnection` returns. The module's own names are those of one that follows `switch`."""

    def __init__(self, close: Callable[[], None]) -> None:
        self._close = close
        self.trafficlight = TrafficLights()
        self.vehicle = Vehicles(self.trafficlight)
        self.route = Routes()
        self.lane = Lanes()
        self.edge = Edges()
        self.junction = Junctions()
        self.inductionloop = InductionLoops()
        self.lanearea = LaneAreas()
        self.simulation = Simulation((self.edge, self.inductionloop, self.junction, self.lanearea, self.lane,
                                      self.route, self.trafficlight, self.vehicle))
        self.simulationStep = self.simulation._advance
        self.run: Run | None = None

    def bind(self, run: Run | None) -> None:
        if run is self.run:
            return
        for domain in vars(self).values():
            if isinstance(domain, Domain):
                domain._bind(run)
        self.run = run

    def close(self, wait: bool = True) -> None:
        """Ends the simulation, and finishes its tripinfo."""
        self._close()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in _LACKING:
                return Lacking(name)
            raise UnsupportedName(name)
