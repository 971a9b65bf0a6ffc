"""Every way in, and the one function that stores what arrives."""
