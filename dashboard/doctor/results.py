from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    # Worth knowing, and nothing is broken.
    NOTE = "note"
    FAULT = "fault"


class Result(NamedTuple):
    status: Status
    subject: str
    detail: str
    mend: str = ""


def ok(subject: str, detail: str) -> Result:
    return Result(Status.OK, subject, detail)


def note(subject: str, detail: str, mend: str) -> Result:
    return Result(Status.NOTE, subject, detail, mend)


def fault(subject: str, detail: str, mend: str) -> Result:
    return Result(Status.FAULT, subject, detail, mend)
