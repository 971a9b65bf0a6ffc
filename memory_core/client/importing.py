"""`lapse import`: sends log files, and tells a person what came of it."""

import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn, TimeRemainingColumn

from memory_core.client.courier import pause_after
from memory_core.client.server import Server, Unavailable
from memory_core.client.upload import Outcome, Tally, Uploader, with_rules
from memory_core.events import Event, RuleFile
from memory_core.logs import LogFile, NotALog
from memory_core.text import one_line, printable

# With the pauses between them: about two minutes for a busy server, and half a minute for one that went away.
MAX_BUSY_TRIES, MAX_OUTAGE_TRIES = 14, 8


class Account:
    """Prints each log's outcome, and keeps the totals."""

    def __init__(self, named: Sequence[Path] = ()) -> None:
        self.out, self.errors = (
            Console(stderr=flag, soft_wrap=True, markup=False, emoji=False, highlight=False) for flag in (False, True)
        )
        self.sessions: set[str] = set()
        self.new_turns = self.known_turns = self.failed = 0
        self._named = set(named)

    def add(self, path: Path, outcome: Outcome) -> None:
        for name, tally in outcome.sessions.items():
            self.new_turns += tally.new_turns
            self.known_turns += tally.known_turns
            # A session that is being watched is announced once.
            if tally.url and name not in self.sessions:
                self.sessions.add(name)
                self.out.print(printable(f"{tally.url}  {one_line(name, 80)}: {_turns(tally)}"))
        refusals = list(outcome.refusals())
        for refusal in refusals:
            self.warn(f"{path}: {refusal}")
        is_bystander = isinstance(outcome.error, NotALog) and path not in self._named
        if outcome.error:
            self.warn(f"{path}: {'skipped, ' if is_bystander else ''}{outcome.error}")
        self.failed += bool(refusals or (outcome.error and not is_bystander))

    def warn(self, message: str) -> None:
        self.errors.print(printable(message))

    def summary(self) -> str:
        if self.new_turns:
            told = f"Imported {_count(self.new_turns, 'new turn')} in {_count(len(self.sessions), 'session')}."
        else:
            told = "Nothing new." if self.known_turns else "Nothing was imported."
        known = f" The server already had {_count(self.known_turns, 'turn')}." if self.known_turns else ""
        return told + known + (f" {_count(self.failed, 'file')} failed." if self.failed else "")


def import_logs(files: Sequence[Path], server: Server, rules: Sequence[RuleFile], account: Account) -> None:
    """Raises Unavailable where there is no server, or once a server that went away has been given time."""

    def wait(error: Unavailable, failures: int) -> None:
        if failures >= (MAX_BUSY_TRIES if error.is_busy else MAX_OUTAGE_TRIES if uploader.has_sent else 1):
            raise error
        if failures == 1 and not error.is_busy:
            account.warn(f"Waiting for the server: {error}")
        time.sleep(pause_after(error, failures))

    uploader, sizes, done = Uploader(server, wait), list(map(_size, files)), 0
    columns = (TextColumn("Importing"), BarColumn(), DownloadColumn(), TimeRemainingColumn())
    console = account.out if account.out.is_terminal else account.errors
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("", total=sum(sizes))
        for path, size in zip(files, sizes, strict=True):
            log = LogFile(path)
            events = _tracked(log, done, lambda completed: progress.update(bar, completed=completed))
            outcome = uploader.send(with_rules(events, lambda _: rules))
            account.add(path, outcome)
            if not outcome.error:
                _tell_gaps(log, outcome, account)
            done += size


def _tracked(log: LogFile, start: int, show: Callable[[int], None]) -> Iterator[Event]:
    for event in log:
        show(start + log.offset)
        yield event


def _tell_gaps(log: LogFile, outcome: Outcome, account: Account) -> None:
    if not outcome.sessions:
        account.warn(f"{log.path}: it holds no model calls")
    if skipped := log.skipped:
        reasons = ", ".join(f"{count} {reason}" for reason, count in skipped.most_common(5))
        account.warn(f"{log.path}: skipped {_count(skipped.total(), 'record')} ({reasons})")


def _turns(tally: Tally) -> str:
    if not tally.new_turns:
        return f"nothing new, {_count(tally.known_turns, 'turn')} already there"
    return _count(tally.new_turns, "new turn") + (f", {tally.known_turns:,} already there" if tally.known_turns else "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0
