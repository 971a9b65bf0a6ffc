"""The errors that callers are meant to show to a person."""


class BadInput(ValueError):
    """Input that cannot be used. `field` names the part at fault, where one is."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(f"{field}: {message}" if field else message)
        self.message, self.field = message, field


class Malformed(BadInput):
    """Input that cannot even be parsed."""


class TooLarge(BadInput):
    """Input past one of the limits in `memory_core.limits`."""


class RequestTooLarge(TooLarge):
    """The events of one request are too much together, so it is refused as a whole."""
