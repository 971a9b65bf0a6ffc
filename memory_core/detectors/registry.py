"""Every detector, in the order in which they hear each event. Shared state comes before its readers."""

from memory_core.detectors.approvals import Approvals
from memory_core.detectors.base import Detector
from memory_core.detectors.compaction_thrash import CompactionThrash
from memory_core.detectors.dilution import Dilution
from memory_core.detectors.dropped_constraint import DroppedConstraint
from memory_core.detectors.edits.log import EditLog
from memory_core.detectors.false_full import FalseFull
from memory_core.detectors.fetches.log import FetchLog
from memory_core.detectors.fetches.reads import ReadLog
from memory_core.detectors.loop import Loop
from memory_core.detectors.near_limit import NearLimit
from memory_core.detectors.orphaned_result import OrphanedResult
from memory_core.detectors.repeated_call import RepeatedCall
from memory_core.detectors.requests import Requests
from memory_core.detectors.reverted_edit import RevertedEdit
from memory_core.detectors.rule_ledger import RuleLedger
from memory_core.detectors.secret_exposed import SecretExposed
from memory_core.detectors.silent_truncation import SilentTruncation
from memory_core.detectors.stale_read import StaleRead
from memory_core.detectors.system_prompt_lost import SystemPromptLost
from memory_core.detectors.task_lost import TaskLost
from memory_core.detectors.violated_constraint import ViolatedConstraint

# Raise this when detectors change, so that `lapse reanalyze` knows which sessions are behind.
VERSION = 1

DETECTORS: tuple[type[Detector], ...] = (
    RuleLedger,
    Approvals,
    SystemPromptLost,
    DroppedConstraint,
    ViolatedConstraint,
    TaskLost,
    Requests,
    ReadLog,
    FetchLog,
    EditLog,
    RevertedEdit,
    RepeatedCall,
    Loop,
    OrphanedResult,
    FalseFull,
    Dilution,
    StaleRead,
    NearLimit,
    CompactionThrash,
    SilentTruncation,
    SecretExposed,
)
