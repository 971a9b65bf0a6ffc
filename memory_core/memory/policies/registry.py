"""The policies, by name."""

from memory_core.errors import BadInput
from memory_core.memory.policies.base import Policy
from memory_core.memory.policies.fifo import Fifo
from memory_core.memory.policies.hybrid import Hybrid
from memory_core.memory.policies.masking import Masking
from memory_core.memory.policies.summary import Summary
from memory_core.memory.policies.weighted import Weighted

POLICIES: dict[str, type[Policy]] = {policy.name: policy for policy in (Hybrid, Fifo, Masking, Summary, Weighted)}
DEFAULT_POLICY = Hybrid.name


def resolve_policy(policy: str | Policy) -> Policy:
    if isinstance(policy, Policy):
        return policy
    if policy not in POLICIES:
        raise BadInput(f"{policy!r} is not one of {', '.join(POLICIES)}", "policy")
    return POLICIES[policy]()
