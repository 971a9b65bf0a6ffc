"""The Django service: it stores what agents send, analyses it, shows it and raises alerts."""
