"""Stored sessions: their messages, turns and evictions."""
