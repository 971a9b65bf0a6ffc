"""The pages about sessions: thin views, and one presenter for each thing that they show."""
