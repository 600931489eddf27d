"""Lanes, edges, junctions and detectors."""

from __future__ import annotations

from typing import Any, Iterable

from .._native import lane_counter
from . import constants
from ._domain import Listed
from ._run import Run
from ._xml import points
from .exceptions import TraCIException

_HALTING_SPEED = 0.1
_USUAL_WIDTH = 3.2
_COUNTS = {
    constants.LAST_STEP_VEHICLE_NUMBER: "getLastStepVehicleNumber",
    constants.LAST_STEP_MEAN_SPEED: "getLastStepMeanSpeed",
    constants.LAST_STEP_VEHICLE_ID_LIST: "getLastStepVehicleIDs",
    constants.LAST_STEP_OCCUPANCY: "getLastStepOccupancy",
}
_HALTS = {constants.LAST_STEP_VEHICLE_HALTING_NUMBER: "getLastStepHaltingNumber"}


def _mean(values: list[float], of_none: float) -> float:
    return sum(values) / len(values) if values else of_none


class _Stretch(Listed):
    """A lane or an edge."""

    _variables = _COUNTS | _HALTS | {constants.LAST_STEP_LENGTH: "getLastStepLength",
                                     constants.VAR_WAITING_TIME: "getWaitingTime"}

    def _lanes(self, id: str) -> list[str]:
        raise NotImplementedError

    def _column(self, id: str, key: str) -> list[Any]:
        now = self._run.now
        column, on_lane = now[key], now["_lane_vehicles"]
        return [column[row] for lane in self._lanes(id) for row in on_lane.get(lane, ())]

    def getLastStepVehicleIDs(self, id: str, /) -> tuple[str, ...]:
        return tuple(self._column(id, "vehicles.name"))

    def getLastStepVehicleNumber(self, id: str, /) -> int:
        return len(self._column(id, "vehicles.speed"))

    def getLastStepHaltingNumber(self, id: str, /) -> int:
        return sum(speed < _HALTING_SPEED for speed in self._column(id, "vehicles.speed"))

    def getLastStepLength(self, id: str, /) -> float:
        return _mean(self._column(id, "vehicles.length"), 0.0)

    def getWaitingTime(self, id: str, /) -> float:
        return float(sum(self._column(id, "vehicles.waiting")))

    def getLastStepOccupancy(self, id: str, /) -> float:
        room = sum(self._run.network.lanes[lane].length for lane in self._lanes(id))
        return min(1.0, float(sum(self._column(id, "vehicles.length"))) / room)

    def getLastStepMeanSpeed(self, id: str, /) -> float:
        """An empty lane counts as one vehicle at its limit."""
        run = self._run
        empty = [lane for lane in self._lanes(id) if lane not in run.now["_lane_vehicles"]]
        limits = [float(run.network.lanes[lane].attributes["speed"]) for lane in empty]
        return _mean(self._column(id, "vehicles.speed") + limits, 0.0)


class Lanes(_Stretch):
    _name = "lane"

    def _ids(self) -> Iterable[str]:
        return self._run.network.lanes

    def _lanes(self, id: str) -> list[str]:
        self._run.network.lanes[id]
        return [id]

    def _bind(self, run: Run | None) -> None:
        super()._bind(run)
        for name, only_standing in (("getLastStepVehicleNumber", False), ("getLastStepHaltingNumber", True)):
            vars(self).pop(name, None)
            if run is not None:
                vars(self)[name] = lane_counter(run.simulator, only_standing, getattr(self, name))

    def getLength(self, laneID: str) -> float:
        return self._run.network.lanes[laneID].length

    def getMaxSpeed(self, laneID: str) -> float:
        return float(self._run.network.lanes[laneID].attributes["speed"])

    def getWidth(self, laneID: str) -> float:
        return float(self._run.network.lanes[laneID].attributes.get("width", _USUAL_WIDTH))

    def getShape(self, laneID: str) -> tuple[tuple[float, float], ...]:
        return points(self._run.network.lanes[laneID].attributes["shape"])

    def getEdgeID(self, laneID: str) -> str:
        return self._run.network.lanes[laneID].edge

    def getLinkNumber(self, laneID: str) -> int:
        return len(self._run.network.links.get(self._lanes(laneID)[0], ()))


class Edges(_Stretch):
    _name = "edge"

    def _ids(self) -> Iterable[str]:
        return self._run.network.edges

    def _lanes(self, id: str) -> list[str]:
        return self._run.network.edges[id]

    def getLaneNumber(self, edgeID: str) -> int:
        return len(self._lanes(edgeID))


class Junctions(Listed):
    _name = "junction"
    _variables = {constants.VAR_POSITION: "getPosition"}

    def _ids(self) -> Iterable[str]:
        return self._run.network.junctions

    def getPosition(self, junctionID: str) -> tuple[float, float]:
        junction = self._run.network.junctions[junctionID]
        return float(junction["x"]), float(junction["y"])

    def getShape(self, junctionID: str) -> tuple[tuple[float, float], ...]:
        return points(self._run.network.junctions[junctionID].get("shape", ""))


class _Detectors(Listed):
    _are_loops: bool
    _noun: str

    def _rows(self) -> dict[str, int]:
        now = self._run.now
        if self._noun not in now:
            rows = enumerate(zip(now["detectors.id"], now["detectors.length"]))
            now[self._noun] = {id: row for row, (id, length) in rows if (length == 0) == self._are_loops}
        found: dict[str, int] = now[self._noun]
        return found

    def _ids(self) -> Iterable[str]:
        return self._rows()

    def _row(self, id: str) -> int:
        if id not in self._rows():
            raise TraCIException(f"{self._noun} '{id}' is not known")
        return self._rows()[id]

    def _number(self, id: str, column: str) -> float:
        return float(self._run.now[f"detectors.{column}"][self._row(id)])

    def getLaneID(self, id: str, /) -> str:
        return self._run.lane_ids[int(self._number(id, "lane"))]

    def getPosition(self, id: str, /) -> float:
        return self._number(id, "position") * self._run.lane_scales[int(self._number(id, "lane"))]

    def getLastStepVehicleIDs(self, id: str, /) -> tuple[str, ...]:
        return tuple(map(self._run.ledger.name, self._run.now.list_in("detectors", "vehicles", self._row(id))))

    def getLastStepVehicleNumber(self, id: str, /) -> int:
        return len(self._run.now.list_in("detectors", "vehicles", self._row(id)))

    def getLastStepMeanSpeed(self, id: str, /) -> float:
        return self._number(id, "mean_speed") if self.getLastStepVehicleNumber(id) else -1.0

    def getLastStepOccupancy(self, id: str, /) -> float:
        return 100 * self._number(id, "occupancy")


class InductionLoops(_Detectors):
    _name = "inductionloop"
    _noun = "Induction loop"
    _are_loops = True
    _variables = _COUNTS

    def getTimeSinceDetection(self, loopID: str) -> float:
        """To the step. As in SUMO, a loop that has seen nothing counts from the beginning."""
        self._row(loopID)
        last = self._run.ledger.last_detection(loopID)
        return self._run.time - (self._run.begin if last is None else last)


class LaneAreas(_Detectors):
    _name = "lanearea"
    _noun = "Lane area detector"
    _are_loops = False
    _variables = _COUNTS | _HALTS

    def getLength(self, detID: str) -> float:
        return self._number(detID, "length") * self._run.lane_scales[int(self._number(detID, "lane"))]

    def getLastStepHaltingNumber(self, detID: str) -> int:
        return int(self._number(detID, "queue"))
