import pytest

from memory_core.events import Details, EvictionReport, Snapshot
from memory_core.jsonio import dumps
from memory_core.offline import Framer, analyze
from memory_core.window.side_calls import Relation, SideCalls
from tests.support.otlp import as_genai, conversation
from tests.support.windows import SYSTEM, read, user

TOOL = {"name": "read_file"}
FIRST, SECOND, THIRD = (conversation(rounds)[0] for rounds in range(3))
TITLER = {"role": "system", "content": "Write a short title."}
SEARCHER = {"role": "system", "content": "Find things for another program."}
SUMMARY = user("They want a rename; two files were read.")
MORE = read("c9", "z.py", "z = 1")


def relations(*windows):
    """A letter for each window: it Continues, is Aside, or Starts anew."""
    framer, side_calls, current, letters = Framer(), SideCalls(), [], ""
    for sent in windows:
        fields = {"tools": [dumps(TOOL)] * (TOOL in sent), "messages": [dumps(each) for each in sent if each != TOOL]}
        window = framer.frame(Snapshot("s", fields)).window
        relation = side_calls.relate(current, window)
        current = current if relation is Relation.ASIDE else window
        letters += relation.name[0]
    return letters


@pytest.mark.parametrize("tools", [[], [TOOL]])
@pytest.mark.parametrize(
    "aside",
    [
        [user("Give this a title.")],
        [TITLER, FIRST[1]],
        [TITLER, *SECOND[1:], user("Sum up.")],
        [user("Sum up: " + "word " * 900)],
    ],
)
def test_a_title_or_summary_call_is_set_aside(tools, aside):
    assert relations(tools + FIRST, tools + SECOND, aside, aside, tools + THIRD) == "CCAAC"


def test_a_side_call_may_reuse_the_system_prompt_without_the_tools():
    assert relations([TOOL, *SECOND], [SYSTEM, user("Give this a title.")], [TOOL, *THIRD]) == "CAC"


def test_a_chore_that_is_repeated_on_a_growing_history_stays_aside():
    chores = [[TITLER, *window[1:]] for window in (SECOND, THIRD, THIRD + MORE)]
    assert relations(SECOND, chores[0], THIRD, chores[1], THIRD + MORE, chores[2]) == "CACACA"


def test_a_side_call_may_come_first():
    assert relations([TITLER, user("Rename")], [TOOL, *FIRST], [TOOL, *SECOND]) == "CSC"


@pytest.mark.parametrize("tools", [[], [TOOL]])
@pytest.mark.parametrize(
    "after",
    [
        [SYSTEM, SUMMARY],
        [SYSTEM, *THIRD[-2:]],
        THIRD[2:],
        THIRD[-2:],
        [SYSTEM | {"content": SYSTEM["content"] + " So far: two files."}, user("Go on.")],
        [SUMMARY | {"lapse": {"mark": "summary"}}],
        list(map(as_genai, THIRD)),
    ],
)
def test_a_compacted_trimmed_or_respelled_window_continues(tools, after):
    assert relations(tools + SECOND, tools + after) == "CC"


def test_a_system_prompt_that_is_rewritten_each_turn_continues():
    prompts = [
        {"role": "system", "content": text} for text in ("09:00, 3 open files", "09:01, 5 errors", "Nothing left")
    ]
    assert (
        relations(*([prompt, *window[1:]] for prompt, window in zip(prompts, (FIRST, SECOND, THIRD), strict=True)))
        == "CCC"
    )


def test_an_unmarked_summary_is_known_once_the_conversation_grows_from_it():
    assert relations(THIRD[1:], [SUMMARY], [SUMMARY, *MORE]) == "CAC"


def test_agents_that_are_given_the_same_stock_phrase_stay_apart():
    go = user("Now carry out this plan.")
    task = [SEARCHER, user("Find z."), {"role": "assistant", "content": "I will search."}, go]
    assert relations([*SECOND, go], task, task + MORE, [*THIRD, go]) == "CASS"


def test_a_trim_may_take_the_whole_first_window():
    assert relations(FIRST, SECOND[2:]) == "CC"


def test_a_turn_with_a_reported_eviction_is_never_aside():
    first, second = (
        Snapshot("s", {"messages": [dumps(each)]}, details=Details(traced=True)) for each in (FIRST[1], user("Go on."))
    )
    [session] = analyze([first, EvictionReport("s", 2, "summary"), second])
    assert [stay.block.text for stay in session.changes[1].eviction.stays] == ["Rename the API."]


def test_a_subagent_takes_nothing_from_its_parent():
    task = [TOOL, SEARCHER, user("Find z.")]
    assert relations([TOOL, *SECOND], task, task + MORE, [TOOL, *THIRD]) == "CASS"
