"""How much a window may hold."""

from dataclasses import dataclass

from memory_core import models
from memory_core.errors import BadInput

USABLE_SHARE = 0.8
HISTORY_SHARE = 0.6
# What is set aside where the caller gives no figure: a share of the model's limit, up to so many tokens.
_ALLOWANCES = {"system": (1 / 32, 3_000), "tools": (1 / 16, 8_000), "output": (1 / 8, 16_000)}


class BudgetError(BadInput):
    """What must stay in the window cannot fit. The memory is as it was before the request."""


@dataclass(frozen=True)
class Plan:
    """Tokens for each part of a request."""

    limit: int
    system: int
    tools: int
    output: int
    history: int
    retrieved: int

    @property
    def window(self) -> int:
        """All that is sent to the model."""
        return self.system + self.tools + self.history + self.retrieved


def plan_budget(
    model: str | int,
    *,
    system: int | None = None,
    tools: int | None = None,
    output: int | None = None,
    usable: float = USABLE_SHARE,
    history_share: float = HISTORY_SHARE,
) -> Plan:
    """`model` is a model's name, or its limit in tokens. History gets `history_share` of what is left."""
    limit = models.context_limit(model) if isinstance(model, str) else model
    if limit is None:
        raise BadInput(f"the limit of {model!r} is not known: give it in tokens", "model")
    for name, share in (("usable", usable), ("history_share", history_share)):
        if not 0 < share <= 1:
            raise BadInput("must be above 0 and at most 1", name)
    given = {"system": system, "tools": tools, "output": output}
    fixed = {name: _allowance(name, tokens, limit) for name, tokens in given.items()}
    rest = int(limit * usable) - sum(fixed.values())
    if rest <= 0:
        raise BudgetError(
            f"the system prompt, tools and output reserve take {sum(fixed.values()):,} tokens, "
            f"and only {int(limit * usable):,} of the model's {limit:,} are usable"
        )
    history = round(rest * history_share)
    return Plan(limit, history=history, retrieved=rest - history, **fixed)


def _allowance(name: str, given: int | None, limit: int) -> int:
    share, most = _ALLOWANCES[name]
    if given is not None and given < 0:
        raise BadInput("must not be negative", name)
    return min(int(limit * share), most) if given is None else given
