"""Short forms of text and numbers for people to read."""

PREVIEW_CHARS = 160


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def one_line(text: str, limit: int = PREVIEW_CHARS) -> str:
    return clip(" ".join(text[: limit * 8].split()), limit)


def short_count(number: float) -> str:
    """950, 9.4k, 114k, 1.2M."""
    for size, unit in ((1e6, "M"), (1e3, "k")):
        if abs(number) >= size * 0.9995:
            scaled = number / size
            return f"{scaled:.{1 if abs(scaled) < 10 else 0}f}".removesuffix(".0") + unit
    return f"{number:.0f}"


def printable(text: str) -> str:
    """Safe to write to a terminal: no escape sequences and no line breaks."""
    return "".join(char if char.isprintable() else " " for char in text)
