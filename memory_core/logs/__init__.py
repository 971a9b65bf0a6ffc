"""Agents' own log files, read as events. The format is recognised by content."""

from memory_core.logs.files import Bookmark, Follower, LogFile, find_logs, log_of, read_log, read_rule_files
from memory_core.logs.log import Log, NotALog

__all__ = [
    "Bookmark",
    "Follower",
    "Log",
    "LogFile",
    "NotALog",
    "find_logs",
    "log_of",
    "read_log",
    "read_rule_files",
]
