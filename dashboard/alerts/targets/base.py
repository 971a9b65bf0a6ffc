TIMEOUT_SECONDS = 10


class DeliveryError(Exception):
    """Its text is shown and logged, so it never holds the target's URL or the target's answer."""

    def __init__(self, reason: str, *, permanent: bool = False) -> None:
        super().__init__(reason)
        self.permanent = permanent
