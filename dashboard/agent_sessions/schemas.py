from datetime import datetime

from ninja import Field, Schema


class FailureOut(Schema):
    detector: str
    turn: int
    error: str


class SessionOut(Schema):
    id: str
    name: str
    title: str
    url: str
    agent: str
    model: str
    parent: str | None
    tags: list[str]
    turns: int
    peak_tokens: int
    limit: int | None
    cost: float | None = Field(description="An estimate in US dollars, from reported usage and list prices.")
    started: datetime | None
    ended: datetime | None
    analyzed: bool = Field(description="True when findings reflect all that was acknowledged.")
    findings: dict[str, int] = Field(description="Findings that stand, by severity.")
    failures: list[FailureOut] = Field(description="Detectors that failed on this session.")


class TurnOut(Schema):
    turn: int
    time: datetime
    tokens: int = Field(description="The provider's input count where there is one, else `counted_tokens`.")
    counted_tokens: int
    reported_tokens: int | None
    cached_tokens: int | None
    cost: float | None
    by_source: dict[str, int] = Field(description="Sums to `tokens`.")


class BlockOut(Schema):
    id: str
    role: str
    source: str
    tokens: int
    since_turn: int
    label: str
    preview: str


class BlockTextOut(BlockOut):
    text: str


class TurnBlocksOut(TurnOut):
    blocks: list[BlockOut]


class EvictionOut(Schema):
    turn: int
    reason: str
    reported: bool
    tokens: int
    blocks: list[BlockOut]
