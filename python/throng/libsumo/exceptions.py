"""The errors of the stand-in."""


class TraCIException(Exception):
    """A call was refused, as SUMO would refuse it."""


class FatalTraCIError(Exception):
    """No simulation is running."""


class Unsupported(NotImplementedError):
    """SUMO has this call or option, and the stand-in has not.

    It is no `TraCIException`, so that a script which passes over those does not run on without what it asked for.
    """

    def __init__(self, what: str) -> None:
        super().__init__(what)

    def __str__(self) -> str:
        return f"throng.libsumo does not support {self.args[0]}"


class UnsupportedName(Unsupported, AttributeError):
    """The same for a name, so that `hasattr` can ask."""
