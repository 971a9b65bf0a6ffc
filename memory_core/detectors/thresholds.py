"""The numbers that decide when a finding is raised. A project can set each; docs/findings.md lists them."""

import msgspec


class Thresholds(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    # The share of the limit that is kept free for the reply.
    output_reserve: float = 0.25
