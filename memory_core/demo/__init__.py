"""A simulation: a scripted agent refactors a small Java service, with FIFO and with hybrid memory."""

from memory_core.demo.runs import SETUPS, simulate

__all__ = ["SETUPS", "simulate"]
