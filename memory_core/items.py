"""The JSON items that the reading API and `lapse check --json` share."""

from collections.abc import Mapping
from typing import Any

import msgspec

from memory_core.jsonio import Json
from memory_core.offline import AnalyzedSession
from memory_core.text import one_line
from memory_core.window.blocks import Block
from memory_core.window.calibration import calibrate


def turn_item(number: int, counted: Mapping[Any, int], reported: int | None, scale: float) -> Json:
    by_source = calibrate(counted, reported, scale)
    return {
        "turn": number,
        "tokens": sum(by_source.values()),
        "counted_tokens": sum(counted.values()),
        "reported_tokens": reported,
        "by_source": by_source,
    }


def block_item(block: Block, source: str, since_turn: int, label: str) -> Json:
    return {
        "id": block.id,
        "role": block.role,
        "source": str(source),
        "tokens": block.tokens,
        "since_turn": since_turn,
        "label": label,
        "preview": one_line(block.text),
    }


def eviction_item(turn: int, reason: str, reported: bool, blocks: list[Json]) -> Json:
    tokens = sum(block["tokens"] for block in blocks)
    return {"turn": turn, "reason": reason, "reported": reported, "tokens": tokens, "blocks": blocks}


def session_item(session: AnalyzedSession) -> Json:
    analysis = session.analysis
    scale = analysis.calibration.scale
    return {
        "name": session.name,
        "title": session.title,
        "agent": session.agent,
        "parent": session.parent or None,
        "turns": [turn_item(c.turn.number, c.by_source, c.turn.reported, scale) for c in session.changes],
        "evictions": [
            eviction_item(
                eviction.turn.number,
                eviction.reason,
                eviction.reported,
                [block_item(stay.block, stay.source, stay.since.number, stay.label) for stay in eviction.stays],
            )
            for eviction in session.evictions
        ],
        "findings": msgspec.to_builtins(session.findings),
        "failures": msgspec.to_builtins(analysis.failures),
    }
