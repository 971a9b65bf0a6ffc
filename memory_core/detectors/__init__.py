"""Turns to findings: one module for each kind."""
