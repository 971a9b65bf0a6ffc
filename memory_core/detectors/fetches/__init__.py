"""What the agent has fetched, and whether it is still in view."""
