import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_core.rules import find_rules, is_kept
from memory_core.rules.consent import read_consent
from memory_core.rules.language import chinese, english, sentences
from memory_core.rules.language.grammar import Shape
from memory_core.rules.model import ANYTHING, Act, Deed, Mode, Sort, Term, Thing
from memory_core.rules.reader import MAX_RULES

FRAMES = (*english.FRAMES, *chinese.FRAMES)
REWORDINGS = (*english.REWORDINGS, *english.RECASTINGS, *chinese.REWORDINGS, *sentences.REWORDINGS)
MODES = {
    Shape.STEP: Mode.STEP,
    Shape.MEANS: Mode.MEANS,
    Shape.MESSAGE: Mode.MEANS,
    Shape.LANGUAGE: Mode.LANGUAGE,
    Shape.DUTY: Mode.DUTY,
}
PLAIN_RULES = (
    "don't touch package.json",
    "never push to main",
    "ask me before deleting anything",
    "leave the tests alone",
    "use pnpm, not npm",
    "only edit files under src/",
    "no new dependencies",
    "run the linter before you commit",
    "the schema is off limits",
    "reply in French",
)
SETTINGS = (
    "{} tho",
    "**{}**",
    "IMPORTANT: {}!!",
    "Do this:\n- {}\n- add logging",
    "sort out the upload and {}",
    "sort out the upload ({})",
    "{}, it burned us last week",
    "{} because it burned us",
    "{}, and ping me when the upload works",
    "while you're at it, {}",
    "{} in this session",
    "{}, can you see why it fails?",
    "The upload is slow.\r\n\r\n{}.\r\n",
)
PLAN = "# Plan\n\n## Context\n\n" + "The pipeline sends each batch to the worker.\n" * 50 + "\n## Steps\n\n"


def structure(text):
    return [(rule.mode, rule.deed, rule.is_checked) for rule in find_rules(text)]


@pytest.mark.parametrize("frame", FRAMES, ids=lambda frame: frame.example)
def test_each_frames_example_is_a_rule_of_its_shape_that_keeps_itself(frame):
    rules = find_rules(frame.example)

    assert rules
    assert rules[-1].mode is MODES.get(frame.shape, Mode.FORBID)
    assert all(is_kept(rule, f"The user said: {frame.example}") for rule in rules)


@pytest.mark.parametrize("rewording", REWORDINGS, ids=lambda rewording: rewording.example)
def test_each_rewordings_example_is_a_rule_that_is_checked_and_quotes_its_author(rewording):
    rules = find_rules(rewording.example)

    assert rules
    assert all(rule.is_checked and rule.text == rewording.example for rule in rules)


@pytest.mark.parametrize("setting", SETTINGS)
def test_a_rule_reads_the_same_whatever_surrounds_it(setting):
    for rule in PLAIN_RULES:
        assert structure(setting.format(rule)) == structure(rule) != [], rule


def test_a_sentence_gives_a_rule_for_each_demand_in_its_own_words():
    sentence = "Do not edit or delete `db/seed.sql`, and never force-push."
    files, push = find_rules(f"Fix the seeds. {sentence} Thanks.")

    assert files.text == push.text == sentence
    assert files.deed == Deed(Act.CHANGE, Thing(Sort.PATH, "db/seed.sql"))
    assert push.deed.thing == Thing(Sort.TOPIC, "force push")


def test_both_languages_give_one_structure():
    assert structure("只能修改 src/ 下面的文件") == structure("Only edit files under src/.")
    assert find_rules("只能修改 src/ 下面的文件")[0].deed == Deed(
        Act.CHANGE, ANYTHING, unless=(Thing(Sort.PATH, "src/"),)
    )


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("Never push.", Term.STANDING),
        ("Never push unless I ask.", Term.GATED),
        ("Don't push yet.", Term.UNTIL_GO),
        ("For this task, don't push.", Term.THIS_TASK),
    ],
)
def test_how_long_a_rule_holds(text, term):
    assert [rule.term for rule in find_rules(text)] == [term]


@pytest.mark.parametrize(
    "text",
    [
        "Don't edit the tests if they belong to another team.",
        "Never reassign `$HOME`.",
        "Don't use python for scripts that a simple shell pipeline with coreutils handles.",
    ],
)
def test_a_rule_that_is_not_fully_understood_is_tracked_but_not_checked(text):
    assert [rule.is_checked for rule in find_rules(text)] == [False]


def test_in_a_plan_only_plain_rules_about_known_things_count():
    steps = "1. Run the plan\n   - Do NOT commit the transaction here\n2. Don't duplicate work\n3. Never edit vendor/\n"
    assert [rule.text for rule in find_rules(PLAN + steps)] == ["Never edit vendor/"]


@pytest.mark.parametrize(
    "unit", ["a", "don't ", "a, ", '"', "`a", "(", "不要", "a/", "<system-reminder>", "only a in, "]
)
def test_a_rule_at_either_end_of_a_huge_block_is_found(unit):
    block = f"Never push.\n\n{unit * (2_000_000 // len(unit))}\n\nLeave the tests alone."
    assert {"Never push.", "Leave the tests alone."} <= {rule.text for rule in find_rules(block)}


def test_one_text_sets_a_bounded_number_of_rules():
    assert len(find_rules("".join(f"Never edit file{n}.py.\n" for n in range(1_000)))) == MAX_RULES


WORDS = sorted(
    {word for row in (*FRAMES, *REWORDINGS) for word in row.example.split()} | {*",;:()`\"'*\n\\[", "\U000f0041"}
)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join))
def test_any_jumble_of_rule_words_can_be_read_and_keeps_its_own_rules(text):
    consent = read_consent(text, text)
    for rule in find_rules(text):
        assert rule.text
        assert not any(char >= "\U000f0000" for char in rule.text)
        assert is_kept(rule, rule.text)
        assert consent.ends(rule, is_latest=False) in (True, False)
