"""Managed memory: an agent adds messages, and asks for a window that fits its budget."""

from memory_core.memory.budget import BudgetError, Plan, plan_budget
from memory_core.memory.cutting import Cutting
from memory_core.memory.managed import Memory
from memory_core.memory.policies.base import Policy
from memory_core.memory.policies.fifo import Fifo
from memory_core.memory.policies.hybrid import Hybrid
from memory_core.memory.policies.masking import Masking
from memory_core.memory.policies.registry import POLICIES
from memory_core.memory.policies.summary import Summary
from memory_core.memory.policies.weighted import Weighted

__all__ = [
    "POLICIES",
    "BudgetError",
    "Cutting",
    "Fifo",
    "Hybrid",
    "Masking",
    "Memory",
    "Plan",
    "Policy",
    "Summary",
    "Weighted",
    "plan_budget",
]
