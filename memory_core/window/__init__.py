"""What a window holds, and how it changes from turn to turn."""
