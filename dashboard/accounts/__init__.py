"""Projects, their members and their keys."""
