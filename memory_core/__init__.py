"""The engine of Lapse: windows, evictions, findings and managed memory, with no Django."""
