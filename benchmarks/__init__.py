"""Every figure in docs/performance.md comes from a module here."""
