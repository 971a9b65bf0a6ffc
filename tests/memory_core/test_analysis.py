import gc

from memory_core import offline
from memory_core.analysis import Analysis
from memory_core.detectors.base import Detector
from memory_core.events import Details
from memory_core.jsonio import dumps
from memory_core.window.blocks import Block, Kind, Slot
from memory_core.window.messages import prepare
from memory_core.window.redaction import Redactor
from memory_core.window.timeline import Frame
from tests.support.runs import assistant, prose
from tests.support.windows import SYSTEM, call, read, result, user

START = [SYSTEM, user("Look around.")]
ONE, TWO = read("c1", "a.py", "a = 1"), read("c2", "b.py", "b = 2")


class Listener(Detector):
    def __init__(self, book):
        super().__init__(book)
        self.heard = []

    def on_call(self, call):
        self.heard.append((call.label, call.turn.number, "inherited" if call.inherited else "made"))

    def on_result(self, call):
        self.heard.append(call.output)


def heard(*windows, responses=(), detectors=(Listener,)):
    analysis, framer = Analysis("s", detectors=detectors), offline.Framer()
    for number, window in enumerate(windows, 1):
        reply = [dumps(message) for message in responses[number - 1 : number]]
        analysis.feed(framer.frame(offline.Snapshot("s", {"messages": list(map(dumps, window))}, response=reply)))
    return analysis, analysis.book.shared(Listener).heard


BOTH = [("read a.py", 1, "made"), "a = 1", ("read b.py", 2, "made"), "b = 2"]


def test_a_call_belongs_to_the_turn_that_made_it_and_is_heard_once():
    windows = (START, START + ONE, START + ONE + TWO)
    assert heard(*windows)[1] == heard(*windows, responses=[ONE[0], TWO[0]])[1] == BOTH


def test_calls_in_the_first_window_are_history():
    assert heard(START + ONE)[1] == [("read a.py", 1, "inherited"), "a = 1"]


def test_calls_before_a_note_that_the_harness_keeps_last_are_new():
    note = [user("Remember: be brief.")]
    assert heard(START + note, START + ONE + note, START + ONE + TWO + note)[1] == BOTH


def test_a_call_that_returns_to_the_window_is_not_made_again():
    assert heard(START, START + ONE, START + TWO, START + TWO + ONE)[1] == BOTH


def test_reused_ids_are_paired_within_their_round():
    again = read("c1", "b.py", "b = 2")
    assert heard(START, START + ONE, START + ONE + again)[1] == BOTH


def test_a_blanked_result_is_no_new_result():
    blanked = [ONE[0], result("c1", "[cleared]")]
    assert heard(START, START + ONE, START + blanked + TWO)[1] == BOTH


def test_a_failing_detector_stops_neither_the_others_nor_later_turns():
    class Fragile(Detector):
        def on_call(self, call):
            raise KeyError(call.label)

    analysis, events = heard(START, START + ONE, START + ONE + TWO, detectors=(Fragile, Listener))
    assert events == BOTH
    assert [(f.detector, f.turn, f.error) for f in analysis.failures] == [("Fragile", n, "KeyError") for n in (2, 3)]


def test_text_that_left_long_ago_is_not_kept():
    def message(value):
        return prepare(dumps(value), Slot.MESSAGE, redactor).message

    redactor, analysis = Redactor(b"key"), Analysis("s")
    window = [message(SYSTEM), message(assistant("Starting."))]
    for n in range(600):
        step = [call(f"c{n}", "bash", command=f"rg word{n}"), result(f"c{n}", f"kept? {prose(20, n)}")]
        window = [*window[:2], *window[2:][-10:], *map(message, step)]
        analysis.feed(Frame(str(n), n + 1, window, Details()))
    gc.collect()
    results = [each for each in gc.get_objects() if type(each) is Block and each.kind is Kind.RESULT]
    assert 6 <= sum(block.text.startswith("kept?") for block in results) < 250
