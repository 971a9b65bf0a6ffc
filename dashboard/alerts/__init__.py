"""Alerts: what fires them, and the outbox that delivers them."""
