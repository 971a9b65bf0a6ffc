"""The Claude Code hook that puts the reminders back after each compaction."""
