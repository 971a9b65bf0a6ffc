"""Search over all that agents saw, on the database's own index."""
