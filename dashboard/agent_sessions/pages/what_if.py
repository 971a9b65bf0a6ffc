"""A stored session, played through another policy and budget."""

import threading
from dataclasses import dataclass
from functools import cached_property

from cachetools import TTLCache

from dashboard.accounts.access import ProjectRequest
from dashboard.agent_sessions.models import Session
from dashboard.agent_sessions.pages.comparison import Measure, measure
from dashboard.agent_sessions.pages.curve import thin
from dashboard.agent_sessions.windows import FrameReader
from dashboard.findings.progress import options_for
from dashboard.pages import parameters, tags
from memory_core.detectors.findings import Severity
from memory_core.jsonio import Json
from memory_core.limits import MAX_TOKENS
from memory_core.memory import POLICIES, BudgetError
from memory_core.memory.policies.registry import DEFAULT_POLICY
from memory_core.memory.replay import CAVEAT, Outcome, Recommendation, Recording, Replay, recommend, record, replay
from memory_core.memory.replay.results import Fate, FindingFate

DEFAULT_BUDGET = 48_000
SHOWN_FINDINGS = 20
# A replay holds the whole session in memory and runs while its reader waits.
MAX_TURNS = 5_000
# A waiting request holds one of the few threads that serve all pages.
_PATIENCE_SECONDS = 5


@dataclass(frozen=True)
class _Prepared:
    recording: Recording
    recommendation: Recommendation | None


# A reader tries several settings in a row. Replays take turns, so that they cannot crowd out ingest.
_prepared: TTLCache[tuple[str, int], _Prepared] = TTLCache(maxsize=2, ttl=300)
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Played:
    replay: Replay

    @property
    def measures(self) -> list[Measure]:
        recorded, replayed = self.replay.recorded, self.replay.replayed
        return [
            measure("Peak tokens", recorded.peak_tokens, replayed.peak_tokens, tags.short),
            measure("Tokens sent", recorded.total_tokens, replayed.total_tokens, tags.short),
            measure("Of those, not cacheable", _uncached(recorded), _uncached(replayed), tags.short),
            measure("Cost, with caching", recorded.cost, replayed.cost, tags.dollars),
            measure("Misses", recorded.misses, replayed.misses, tags.exact),
            measure("Tokens loaded again", recorded.reloaded_tokens, replayed.reloaded_tokens, tags.short),
        ]

    @property
    def fates(self) -> list[FindingFate]:
        """Those of the worst findings."""
        return sorted(self.replay.findings, key=lambda finding: -Severity(finding.severity).rank)[:SHOWN_FINDINGS]

    @property
    def saved(self) -> int:
        return sum(finding.fate is not Fate.LOST for finding in self.replay.findings)

    @property
    def curves(self) -> Json:
        played = self.replay
        recorded, replayed = _curve(played.turns, played.recorded), _curve(played.turns, played.replayed)
        return {"budget": played.budget, "recorded": recorded, "replayed": replayed}


class WhatIf:
    policies = list(POLICIES)
    caveat, max_budget = CAVEAT, MAX_TOKENS

    def __init__(self, request: ProjectRequest, session: Session) -> None:
        self._session = session
        self.policy = parameters.choice(request, "policy", POLICIES, DEFAULT_POLICY)
        self.budget = min(parameters.number(request, "budget") or DEFAULT_BUDGET, MAX_TOKENS)
        self.recommendation: Recommendation | None = None
        # A heading and an explanation.
        self.refusal = ("", "")

    @cached_property
    def played(self) -> Played | None:
        """None where it cannot be played. This also sets `recommendation` and `refusal`."""
        if self._session.turn_count > MAX_TURNS:
            self.refusal = ("Too long to replay here", f"Past {MAX_TURNS:,} turns, run `lapse replay` on the log.")
        elif _one_at_a_time.acquire(timeout=_PATIENCE_SECONDS):
            try:
                prepared = _prepare(self._session)
                self.recommendation = prepared.recommendation
                return Played(replay(prepared.recording, self.policy, self.budget))
            except BudgetError as error:
                self.refusal = ("That budget is too small", str(error))
            finally:
                _one_at_a_time.release()
        else:
            self.refusal = ("Another replay is running", "Try again in a moment.")
        return None


def _prepare(session: Session) -> _Prepared:
    key = (session.public_id, session.revision)
    if not (prepared := _prepared.get(key)):
        frames = (stored.frame for stored in FrameReader(session.pk).after(0))
        recording = record(session.name, frames, options_for(session))
        prepared = _prepared[key] = _Prepared(recording, recommend(recording))
    return prepared


def _uncached(outcome: Outcome) -> int:
    return outcome.total_tokens - outcome.cached_tokens


def _curve(turns: list[int], outcome: Outcome) -> Json:
    places, tokens = thin(outcome.curve), dict(zip(turns, outcome.curve, strict=True))
    return {
        "turns": [turns[place] for place in places],
        "tokens": [outcome.curve[place] for place in places],
        "misses": [{"turn": miss.turn, "tokens": tokens[miss.turn]} for miss in outcome.missed],
    }
