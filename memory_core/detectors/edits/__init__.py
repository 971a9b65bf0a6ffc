"""The agent's edits: what each changed, what still carries its record, and what takes it back."""
