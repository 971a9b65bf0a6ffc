"""The rules that an entry sets, to be kept in their author's own words once the entry is gone."""

from collections.abc import Iterator

from memory_core.events import Details
from memory_core.memory.entries import Entry, Role
from memory_core.memory.history import History
from memory_core.memory.notes import Note, Section, note
from memory_core.rules import Rule, find_rules, voices
from memory_core.rules.consent import read_consent
from memory_core.text import one_line
from memory_core.window.blocks import Block, Mark, Message, Slot
from memory_core.window.timeline import Call, Stay, Turn

_LIFTING_CHARS = 300


def rules_in(entry: Entry, history: History) -> list[Rule]:
    return [rule for speech in _speeches(entry) for rule in find_rules(history.redact(speech.text))]


def rule_notes(entry: Entry, history: History) -> list[Note]:
    """A message that lifts a rule is noted too, rather than the rule struck out: the model is the better judge."""
    notes = [note(Section.RULES, rule.text, order=entry.number) for rule in rules_in(entry, history)]
    if entry.role is Role.USER and entry.block.mark is Mark.NONE and _lifts_a_rule(entry, history):
        words = one_line(history.redact(entry.block.text), _LIFTING_CHARS)
        notes.insert(0, note(Section.RULES, f"Later, the user said: {words}", order=entry.number))
    return notes


def _lifts_a_rule(entry: Entry, history: History) -> bool:
    noted = (n.line for n in history.notes.items if n.section is Section.RULES and n.order < entry.number)
    in_view = (e for e in history if e.role is Role.USER and e.number < entry.number)
    earlier = [*find_rules("".join(noted)), *(rule for each in in_view for rule in find_rules(each.block.text))]
    consent = read_consent(entry.block.text) if earlier else None
    return consent is not None and any(consent.ends(rule, rule is earlier[-1]) for rule in earlier)


def _speeches(entry: Entry) -> Iterator[voices.Speech]:
    """Who may set a rule is decided as in analysis, which knows blocks by their stays."""
    turn = Turn("", 0, Details())

    def stay(block: Block) -> Stay:
        return Stay(0, block, Message(b"", Slot.MESSAGE, (block,)), block.source, turn)

    if entry.role in (Role.USER, Role.HARNESS):
        yield from voices.speeches(stay(entry.block))
    elif entry.reads:
        call = Call("", turn, entry.block, {}, entry.actions, "", result=stay(entry.original or entry.result))
        yield from filter(None, [voices.instruction_file(call)])
