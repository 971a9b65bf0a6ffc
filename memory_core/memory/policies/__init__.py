"""The ways to choose what leaves a window: one module each, listed in `registry`."""
