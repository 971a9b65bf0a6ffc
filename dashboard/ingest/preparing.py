"""The slow part of storing, done before the write lock: only messages not seen lately are decoded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec
from xxhash import xxh3_128_intdigest

from dashboard.accounts.models import Project
from dashboard.agent_sessions.packing import compress
from dashboard.search.terms import terms_of
from memory_core.errors import BadInput, RequestTooLarge
from memory_core.events import Event, EvictionReport, RuleFile, RuleFiles, Snapshot
from memory_core.jsonio import RawJson, dumps
from memory_core.limits import MAX_REQUEST_MESSAGES, MAX_REQUEST_NEW_BLOCKS
from memory_core.window.blocks import WINDOW_FIELDS, Slot
from memory_core.window.messages import prepare

# The cache holds between this many messages and twice as many, at about 200 bytes each.
CACHE_GENERATION = 50_000


class Body(NamedTuple):
    """A message, ready for its row."""

    digest: bytes
    slot: Slot
    counts: list[int]
    compressed: bytes
    terms: list[str]


class _Digests:
    """Raw JSON's hash to the message's digest. Two plain dicts, as an LRU would cost more per hit than the hash."""

    def __init__(self) -> None:
        self.young: dict[int, bytes] = {}
        self.old: dict[int, bytes] = {}

    def put(self, key: int, digest: bytes) -> None:
        if len(self.young) >= CACHE_GENERATION:
            self.old, self.young = self.young, {}
        self.young[key] = digest


_digests = _Digests()


@dataclass(slots=True)
class Prepared:
    """An event, with its messages as digests. `others` are a snapshot's response or a report's messages."""

    event: Event
    window: dict[str, bytes | list[bytes | range]]
    others: list[bytes]


@dataclass(slots=True)
class Allowance:
    """How much of something one request may cost, since its size in bytes says little about that."""

    limit: int
    what: str
    spent: int = 0

    def spend(self, amount: int) -> None:
        self.spent += amount
        if self.spent > self.limit:
            raise RequestTooLarge(f"The request holds more than {self.limit:,} {self.what}. Send less at a time.")


class Preparer:
    """Prepares the events of one request."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._sent_messages = Allowance(MAX_REQUEST_MESSAGES, "messages")
        self.stored_messages = Allowance(MAX_REQUEST_MESSAGES, "messages and blocks, with its deltas filled in")
        self._new_blocks = Allowance(MAX_REQUEST_NEW_BLOCKS, "new blocks")
        self._bodies: dict[bytes, Body] = {}
        self._raws: dict[bytes | range, tuple[RawJson, Slot]] = {}
        # The cache can outlive a message's row, so the raw JSON stays at hand until the commit.
        self._runs: list[tuple[Slot, Sequence[RawJson | range], Sequence[bytes | range]]] = []
        policy = dumps([project.hash_key, project.redaction_patterns])
        self._seeds = {slot: xxh3_128_intdigest(policy + slot.encode()) >> 64 for slot in Slot}

    def prepare(self, event: Event) -> Prepared:
        redact = self.project.redactor.text
        if isinstance(event, RuleFiles):
            files = tuple(RuleFile(redact(file.path), redact(file.text)) for file in event.files)
            return Prepared(replace(event, files=files), {}, [])
        if isinstance(event, EvictionReport):
            event = replace(event, reason=redact(event.reason), summary=redact(event.summary))
            return Prepared(event, {}, self._plain("messages", event.messages))
        window: dict[str, bytes | list[bytes | range]] = {}
        for name, value in event.window.items():
            is_list = isinstance(value, list)
            items = self._run(name, WINDOW_FIELDS[name], value if isinstance(value, list) else [value], is_list)
            window[name] = items if is_list else _only_digests(items)[0]
        return Prepared(self._redacted(event), window, self._plain("response", event.response))

    def body(self, digest: bytes) -> Body:
        if digest in self._bodies:
            return self._bodies[digest]
        while self._runs:
            slot, raws, digests = self._runs.pop()
            sent = zip(digests, raws, strict=True)
            self._raws.update((key, (raw, slot)) for key, raw in sent if not isinstance(raw, range))
        return self._build(*self._raws[digest])

    def _plain(self, name: str, raws: Sequence[RawJson]) -> list[bytes]:
        return _only_digests(self._run(name, Slot.MESSAGE, raws, is_list=name != "response"))

    def _run(self, name: str, slot: Slot, raws: Sequence[RawJson | range], is_list: bool) -> list[bytes | range]:
        self._sent_messages.spend(len(raws))
        seed, young = self._seeds[slot], _digests.young
        digests: list[bytes | range] = []
        try:
            for raw in raws:
                if isinstance(raw, range):
                    digests.append(raw)
                else:
                    key = xxh3_128_intdigest(raw, seed)
                    digests.append(young.get(key) or self._learn(key, raw, slot, name))
        except BadInput as error:
            place = f"{name}[{len(digests)}]" if is_list else name
            raise type(error)(error.message, f"{place}.{error.field}" if error.field else place) from None
        self._runs.append((slot, raws, digests))
        return digests

    def _learn(self, key: int, raw: RawJson, slot: Slot, name: str) -> bytes:
        if name == "messages" and memoryview(raw)[0] != ord("{"):
            raise BadInput("expected a message: an object with a role")
        digest = _digests.old.get(key) or self._build(raw, slot).digest
        _digests.put(key, digest)
        return digest

    def _build(self, raw: RawJson, slot: Slot) -> Body:
        message, json = prepare(raw, slot, self.project.redactor)
        counts = [block.tokens for block in message.blocks]
        self._new_blocks.spend(len(counts) or 1)
        body = self._bodies[message.digest] = Body(message.digest, slot, counts, compress(json), terms_of(message))
        return body

    def _redacted(self, snapshot: Snapshot) -> Snapshot:
        redactor, details = self.project.redactor, snapshot.details
        if details.constraints or details.cwd or redactor.text(details.model) != details.model:
            details = msgspec.convert(redactor.value(msgspec.json.decode(dumps(details))), type(details))
        if not (snapshot.title or snapshot.tags or snapshot.agent) and details is snapshot.details:
            return snapshot
        title, agent, *tags = map(redactor.text, (snapshot.title, snapshot.agent, *snapshot.tags))
        return replace(snapshot, details=details, title=title, agent=agent, tags=tuple(tags))


def _only_digests(items: list[bytes | range]) -> list[bytes]:
    return [item for item in items if isinstance(item, bytes)]
