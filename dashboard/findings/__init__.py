"""Analysis of stored sessions, and what it finds."""
