"""Rules that people state in prose."""

import re
from dataclasses import dataclass

_CUE = re.compile(r"(?i)^\W*(?:\w+: )?(?:never|do not|don't|always)\b|不要|禁止|必须")


@dataclass(frozen=True)
class Rule:
    text: str


def find_rules(text: str) -> list[Rule]:
    return [Rule(part) for part in re.split(r"(?<=[.!?。])\s+|\n", text[:50_000]) if _CUE.search(part)]
