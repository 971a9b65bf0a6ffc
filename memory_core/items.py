"""The JSON items that the reading API and `lapse check --json` share."""

from collections.abc import Mapping
from typing import Any

from msgspec import Raw

from memory_core.jsonio import Json, dumps
from memory_core.offline import AnalyzedSession
from memory_core.text import one_line
from memory_core.window.blocks import Block
from memory_core.window.calibration import calibrate
from memory_core.window.timeline import Eviction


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
    """Turns and evictions are encoded one by one, since a long log has tens of thousands."""
    analysis = session.analysis
    scale = analysis.calibration.scale
    turns = (turn_item(c.turn.number, c.by_source, c.turn.reported, scale) for c in session.changes)
    return {
        "name": session.name,
        "title": session.title,
        "agent": session.agent,
        "parent": session.parent or None,
        "turns": [Raw(dumps(turn)) for turn in turns],
        "evictions": [Raw(dumps(_analyzed_eviction(eviction))) for eviction in session.evictions],
        "findings": session.findings,
        "failures": analysis.failures,
    }


def _analyzed_eviction(eviction: Eviction) -> Json:
    blocks = [block_item(stay.block, stay.source, stay.since.number, stay.label) for stay in eviction.stays]
    return eviction_item(eviction.turn.number, eviction.reason, eviction.reported, blocks)
