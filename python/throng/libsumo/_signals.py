"""Traffic lights."""

from __future__ import annotations

from typing import Iterable

from . import _network, constants
from ._domain import Listed
from ._network import Signal, copy_of
from ._run import refusing
from .exceptions import TraCIException, Unsupported

_ONLINE = "online"  # SUMO's name for the program that holds a state


def _plan_of(logic: _network.Logic) -> list[tuple[str, float, float, float]]:
    if any(phase.next for phase in logic.phases):
        raise Unsupported("Phase.next in a program that is set while the simulation runs")
    if logic.type == constants.TRAFFICLIGHT_TYPE_STATIC:
        return [(it.state, it.duration, 0, 0) for it in logic.phases]
    if logic.type not in (constants.TRAFFICLIGHT_TYPE_ACTUATED, constants.TRAFFICLIGHT_TYPE_DELAYBASED):
        raise Unsupported(f"a Logic of type {logic.type}")
    return [
        (it.state, it.duration, it.duration if it.minDur < 0 else it.minDur, max(it.maxDur, it.minDur, it.duration))
        for it in logic.phases
    ]


def _phase_at(logic: _network.Logic, elapsed: float) -> tuple[int, float]:
    """The phase that it is in that long after a cycle began, and the time that is left of that."""
    left = -(elapsed % sum(phase.duration for phase in logic.phases))
    for index, phase in enumerate(logic.phases):
        left += phase.duration
        if left > 0:
            break
    return index, max(left, 0)


class TrafficLights(Listed):
    _name = "trafficlight"
    _variables = {
        constants.TL_CURRENT_PHASE: "getPhase", constants.TL_RED_YELLOW_GREEN_STATE: "getRedYellowGreenState",
        constants.TL_CURRENT_PROGRAM: "getProgram", constants.TL_NEXT_SWITCH: "getNextSwitch",
    }
    Phase = _network.Phase
    Logic = _network.Logic

    def _ids(self) -> Iterable[str]:
        return self._run.network.signals

    def _signal(self, id: str) -> Signal:
        return self._run.network.signals[id]

    def _row(self, id: str) -> int:
        if id not in self._run.signal_rows and self._signal(id):
            raise Unsupported(f"running the traffic light '{id}', which controls no vehicles")
        return self._run.signal_rows[id]

    def _phase(self, id: str) -> _network.Phase:
        signal = self._signal(id)
        return signal.programs[signal.running].phases[self.getPhase(id)]

    def getControlledLanes(self, tlsID: str) -> tuple[str, ...]:
        return tuple(link.start for group in self._signal(tlsID).links for link in group)

    def getControlledLinks(self, tlsID: str) -> list[list[tuple[str, str, str]]]:
        return [[(link.start, link.end, link.via) for link in group] for group in self._signal(tlsID).links]

    def getAllProgramLogics(self, tlsID: str) -> tuple[_network.Logic, ...]:
        signal = self._signal(tlsID)
        logics = {name: copy_of(signal.programs[name]) for name in sorted(signal.programs)}
        for name, logic in logics.items():
            if name == signal.running and tlsID in self._run.signal_rows:
                logic.currentPhaseIndex = self.getPhase(tlsID)
            elif name != _ONLINE:
                logic.currentPhaseIndex = _phase_at(logic, self._run.time - signal.offsets[name])[0]
        return tuple(logics.values())

    getCompleteRedYellowGreenDefinition = getAllProgramLogics

    def getProgram(self, tlsID: str) -> str:
        return self._signal(tlsID).running

    def getPhase(self, tlsID: str) -> int:
        if self._signal(tlsID).running == _ONLINE:
            return 0
        phase: int = self._run.now["signals.phase"][self._row(tlsID)]
        return phase

    def getPhaseName(self, tlsID: str) -> str:
        return self._phase(tlsID).name

    def getPhaseDuration(self, tlsID: str) -> float:
        return self._phase(tlsID).duration

    def getRedYellowGreenState(self, tlsID: str) -> str:
        return self._phase(tlsID).state

    def getNextSwitch(self, tlsID: str) -> float:
        run = self._run
        left: float = run.dt if self.getProgram(tlsID) == _ONLINE else run.now["signals.remaining"][self._row(tlsID)]
        return run.time + left

    def setRedYellowGreenState(self, tlsID: str, state: str) -> None:
        run = self._run
        signal = run.network.signals[tlsID]
        if signal.running == _ONLINE and signal.programs[_ONLINE].phases[0].state == state:
            return
        refusing(run.simulator.set_state, self._row(tlsID), state)
        if _ONLINE not in signal.programs:
            signal.programs[_ONLINE] = self.Logic(_ONLINE, phases=[self.Phase(run.dt, state, run.dt, run.dt)])
        signal.programs[_ONLINE].phases[0].state = state
        signal.running = _ONLINE

    def setPhase(self, tlsID: str, index: int) -> None:
        signal = self._signal(tlsID)
        last = len(signal.programs[signal.running].phases) - 1
        if not 0 <= index <= last:
            raise TraCIException(f"The phase index {index} is not in the allowed range [0,{last}].")
        self._start_phase(tlsID, index, -1)

    def setPhaseDuration(self, tlsID: str, phaseDuration: float) -> None:
        self._start_phase(tlsID, self.getPhase(tlsID), max(phaseDuration, 0))

    def setProgram(self, tlsID: str, programID: str) -> None:
        signal = self._signal(tlsID)
        if programID == "off":
            raise Unsupported("trafficlight.setProgram with the program 'off'")
        if programID not in signal.programs:
            raise TraCIException(f"Can not switch tls '{tlsID}' to program '{programID}'; The program is not known.")
        logic = signal.programs[programID]
        if programID == _ONLINE:
            self.setRedYellowGreenState(tlsID, logic.phases[0].state)
        elif programID != signal.running:
            self._load(tlsID, logic)
            if logic is not signal.own or programID in signal.shifted:
                self._start_phase(tlsID, *_phase_at(logic, self._run.time - signal.offsets[programID]))

    def setProgramLogic(self, tlsID: str, logic: _network.Logic) -> None:
        """A new program starts at once. One that takes the place of another runs if that did."""
        signal, logic = self._signal(tlsID), copy_of(logic)
        name, index = logic.programID, logic.currentPhaseIndex
        if name == _ONLINE:
            raise Unsupported("trafficlight.setProgramLogic for the program 'online'")
        if not 0 <= index < len(logic.phases):
            raise TraCIException("set program: parameter index must be less than parameter phase number.")
        if any(phase.duration <= 0 for phase in logic.phases):
            raise TraCIException("set program: each phase needs a duration above 0")
        starts = name == signal.running or name not in signal.programs
        if starts:
            self._load(tlsID, logic)
        signal.programs[name] = logic
        signal.offsets[name] = self._run.time - sum(phase.duration for phase in logic.phases[:index])
        if starts:
            self._start_phase(tlsID, index, -1)

    setCompleteRedYellowGreenDefinition = setProgramLogic

    def _load(self, id: str, logic: _network.Logic) -> None:
        signal = self._signal(id)
        refusing(self._run.simulator.set_plan, self._row(id), [] if logic is signal.own else _plan_of(logic))
        signal.running = logic.programID
        self._run.now.forget("signals")

    def _start_phase(self, id: str, index: int, seconds: float) -> None:
        signal = self._signal(id)
        if signal.running != _ONLINE:
            refusing(self._run.simulator.set_phase, self._row(id), index, seconds)
            durations = [phase.duration for phase in signal.programs[signal.running].phases[:index + 1]]
            end = self._run.time + (durations[-1] if seconds < 0 else seconds)
            signal.offsets[signal.running] = end - sum(durations)
            signal.shifted.add(signal.running)
            self._run.now.forget("signals")
