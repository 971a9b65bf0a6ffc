"""The numbers that decide when a finding is raised. A project can set each; docs/findings.md lists them."""

from typing import Annotated

import msgspec
from msgspec import Meta

from memory_core.limits import MAX_TOKENS

Share = Annotated[float, Meta(ge=0, le=1)]
Tokens = Annotated[int, Meta(ge=0, le=MAX_TOKENS)]
Turns = Annotated[int, Meta(ge=0, le=10_000)]


class Thresholds(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    repeat_min_tokens: Annotated[Tokens, Meta(description="A smaller result is no repeated call.")] = 1
    loop_repeats: Annotated[int, Meta(ge=2, le=100, description="This many identical calls make a loop.")] = 3
    loop_cycle_calls: Annotated[int, Meta(ge=1, le=20, description="The most calls in one lap of a loop.")] = 5
    false_full_share: Annotated[Share, Meta(description="The ten largest blocks hold this share of the window.")] = 0.7
    false_full_min_blocks: Annotated[
        int, Meta(ge=11, le=100_000, description="A window with fewer blocks, calls aside, is never falsely full.")
    ] = 17
    false_full_min_tokens: Annotated[Tokens, Meta(description="A smaller window is never falsely full.")] = 4_000
    dilution_share: Annotated[Share, Meta(description="Copies take this share of a diluted window.")] = 0.3
    dilution_min_tokens: Annotated[Tokens, Meta(description="Fewer tokens of copies are no dilution.")] = 1_000
    dilution_similarity: Annotated[
        Share, Meta(description="Blocks that share this much of their lines are copies.")
    ] = 0.8
    crowded_share: Annotated[
        Share,
        Meta(description="False fullness and dilution are warnings once the window fills this share of its limit."),
    ] = 0.5
    output_reserve: Annotated[Share, Meta(description="The share of the limit that is kept free for the reply.")] = 0.25
    system_budget: Annotated[Share, Meta(description="The share of the limit for the system prompt and tools.")] = 0.15
    task_budget: Annotated[Share, Meta(description="The share of the limit for the task and rules.")] = 0.1
    near_limit_turns: Annotated[Turns, Meta(description="Nearing the limit is a warning this few turns from it.")] = 5
    thrash_turns: Annotated[Turns, Meta(description="A window that is full again this soon has refilled.")] = 3
    thrash_refills: Annotated[int, Meta(ge=1, le=100, description="This many refills in a row are thrash.")] = 2
    compaction_min_freed: Annotated[Share, Meta(description="A compaction that frees a smaller share is futile.")] = 0.1
    truncation_share: Annotated[
        Share, Meta(description="Input was cut if the provider reports less than this share of what was sent.")
    ] = 0.7
    truncation_min_tokens: Annotated[Tokens, Meta(description="A smaller shortfall is no truncation.")] = 1_000
    condition_gap_turns: Annotated[
        Turns, Meta(description="A condition that returns within this many turns is still the same finding.")
    ] = 5
