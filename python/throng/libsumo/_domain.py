"""What the domains, such as `lane` and `vehicle`, have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Iterable, Mapping

from . import constants
from ._run import Run
from .exceptions import FatalTraCIError, TraCIException, Unsupported, UnsupportedName


class Domain:
    _name = ""
    _variables: Mapping[int, str] = {}  #: the getter of each that can be subscribed to
    _run: Run  #: set while a simulation runs

    def _bind(self, run: Run | None) -> None:
        vars(self).pop("_run", None)
        if run is not None:
            self._run = run

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name == "_run":
                raise FatalTraCIError("Not connected: no simulation has been started, or it is closed")
            raise UnsupportedName(f"{self._name}.{name}")


class Lacking(Domain):
    """One of which nothing is supported."""

    def __init__(self, name: str) -> None:
        self._name = name


class Listed(Domain):
    """One of things with ids."""

    def _ids(self) -> Iterable[str]:
        raise NotImplementedError

    def getIDList(self) -> tuple[str, ...]:
        return tuple(sorted(self._ids()))

    def getIDCount(self) -> int:
        return len(self.getIDList())

    def subscribe(
        self, objectID: str, varIDs: Iterable[int] | None = None, begin: float = constants.INVALID_DOUBLE_VALUE,
        end: float = constants.INVALID_DOUBLE_VALUE,
    ) -> None:
        if begin > self._run.time or end != constants.INVALID_DOUBLE_VALUE:
            raise Unsupported(f"{self._name}.subscribe with a begin or an end")
        variables = tuple(self._default_variables() if varIDs is None else varIDs)
        for variable in variables:
            if variable not in self._variables:
                raise Unsupported(f"{self._name}.subscribe to the variable {variable:#x}")
        self._read(objectID, variables)
        # As in SUMO, they join those that it has, and an empty list ends the subscription.
        earlier = self._subscribed().pop(objectID, ())
        if variables:
            self._subscribed()[objectID] = tuple(dict.fromkeys(earlier + variables))

    def unsubscribe(self, objectID: str) -> None:
        self._subscribed().pop(objectID, None)

    def getSubscriptionResults(self, objectID: str) -> dict[int, Any]:
        try:
            return self._read(objectID, self._subscribed().get(objectID, ()))
        except TraCIException:  # the vehicle has arrived
            self.unsubscribe(objectID)
            return {}

    def getAllSubscriptionResults(self) -> dict[str, dict[int, Any]]:
        return {id: values for id in list(self._subscribed()) if (values := self.getSubscriptionResults(id))}

    def _default_variables(self) -> Iterable[int]:
        return list(self._variables)[:1]

    def _subscribed(self) -> dict[str, tuple[int, ...]]:
        return self._run.subscriptions.setdefault(self._name, {})

    def _read(self, id: str, variables: Iterable[int]) -> dict[int, Any]:
        return {variable: getattr(self, self._variables[variable])(id) for variable in variables}
