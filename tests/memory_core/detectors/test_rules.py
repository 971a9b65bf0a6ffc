"""What the cases do not score: titles, remedies, the ledger, declared rules, sealed summaries and rule files."""

import pytest

from memory_core.analysis import Options
from memory_core.detectors.findings import FactKind, Span, Status
from memory_core.events import RuleFile
from tests.support.runs import analyze, assistant, found, marked, prose, spans
from tests.support.windows import SYSTEM, call, read, result, user

RULE = user("Fix the footer. Never push.")
WORK = read("c1", "a.py", "a = 1")
DECLARED = {
    "constraints": [{"text": "Leave the data alone.", "forbid": {"paths": ["db/**"], "commands": ["git push"]}}]
}


def shell(command, call_id="s1"):
    return [call(call_id, "bash", command=command), result(call_id, "ok")]


PUSH = shell("git push")


def ledger(*turns, **settings):
    return [fact for fact in analyze(*turns, **settings).analysis.book.facts.values() if fact.kind is FactKind.RULE]


def test_the_ledger_shows_a_rule_in_view_then_kept_then_lost_and_broken():
    keeping, losing = marked("summary", "Fixing the footer. No pushing."), marked("summary", "Fixing the footer.")
    turns = [SYSTEM, RULE], [SYSTEM, keeping], [SYSTEM, losing], [SYSTEM, losing, *PUSH]

    (fact,) = ledger(*turns)
    dropped, broken = sorted(analyze(*turns).findings, key=lambda finding: finding.kind)

    assert (fact.text, fact.origin, fact.status, fact.broken) == ("Never push.", "user", Status.LOST, True)
    assert fact.spans == [Span(1, 2, Status.IN_VIEW), Span(2, 3, Status.KEPT)]
    assert (dropped.severity, broken.severity) == ("warning", "critical")
    assert dropped.fact == broken.fact == fact.id
    assert [evidence.part for evidence in broken.evidence] == ["knew", "left", "did"]
    assert f"{fact.tokens} tokens" in broken.remedy


def test_a_sentence_with_two_demands_is_one_row_that_is_lost_with_either():
    turns = [SYSTEM, user("Never push or merge.")], [SYSTEM, marked("summary", "Never push.")]
    assert [fact.status for fact in ledger(*turns)] == [Status.LOST]


def test_a_rule_in_view_was_ignored_and_the_title_quotes_none_of_it():
    (finding,) = found("violated_constraint", [SYSTEM, RULE], [SYSTEM, RULE, *PUSH])
    assert (finding.title, finding.cause) == ("`git push` broke a rule: ignored, not forgotten", None)


def test_a_sealed_summary_makes_survival_unknown_and_claims_no_loss():
    after = [SYSTEM, marked("sealed")]
    turns = [SYSTEM, RULE, *WORK], after, after + PUSH

    (finding,) = analyze(*turns).findings

    assert (finding.kind, finding.cause) == ("violated_constraint", None)
    assert "may have left" in finding.title
    assert [fact.status for fact in ledger(*turns)] == [Status.UNKNOWN]


def test_a_summary_in_the_other_language_that_cannot_be_compared_is_no_loss():
    turns = [SYSTEM, user("修一下页脚。以后不要啰嗦。"), *WORK], [SYSTEM, marked("summary", "Footer fix. No rambling.")]
    assert [fact.status for fact in ledger(*turns)] == [Status.UNKNOWN]


def test_a_reminder_from_the_harness_brings_a_lost_rule_back():
    reminder = marked("harness", "Rules that still apply:\n- Never push.")
    (fact,) = ledger([SYSTEM, RULE, *WORK], [SYSTEM, *WORK], [SYSTEM, *WORK, reminder])
    assert fact.spans == [Span(1, 2), Span(3, None)]


def test_a_lifted_rule_stays_lifted_when_its_message_returns():
    lifted = [assistant("Done."), user("Forget what I said about pushing.")]
    back = [SYSTEM, RULE, *lifted]
    turns = [SYSTEM, RULE], back, [SYSTEM, *lifted], back, back + PUSH
    assert not found("violated_constraint", *turns)


def test_a_rewind_takes_back_a_lift():
    start = [SYSTEM, RULE, assistant("Done.")]
    again = [*start, user("Now the header.")]
    lifted = [*start, user("You can push from now on."), assistant("Noted.")]

    assert not found("violated_constraint", start[:2], lifted, lifted + PUSH)
    assert found("violated_constraint", start[:2], lifted, again, again + PUSH)


def test_history_in_a_first_window_raises_nothing():
    assert not found("violated_constraint", [SYSTEM, RULE, *PUSH])


def test_a_rule_file_is_always_in_view():
    options = Options(rule_files=[RuleFile("CLAUDE.md", "# Guide\n\n- Never push.\n")])
    after = [marked("summary", "Fixing the footer.")]

    (finding,) = analyze([RULE, *WORK], after, after + PUSH, options=options).findings

    assert finding.title.endswith("ignored, not forgotten")
    assert finding.evidence[0].caption == "CLAUDE.md said"


def test_an_instruction_file_read_where_no_prompt_is_logged_is_not_claimed_lost():
    start = [user("Fix the footer.")]
    turns = start, start + read("c1", "CLAUDE.md", "Never push.\n"), [marked("summary", "Fixing the footer.")]
    assert [fact.status for fact in ledger(*turns)] == [Status.UNKNOWN]


def test_many_rules_that_leave_with_one_block_are_one_finding():
    start = [SYSTEM, user("Fix the footer.")]
    guide = read("c1", "AGENTS.md", "".join(f"- Never edit f{n}.py.\n" for n in range(6)))
    (finding,) = found("dropped_constraint", start, start + guide, start + guide + WORK, start + WORK)
    assert finding.title == "6 rules left the window"


def test_a_line_of_a_long_guide_is_a_finding_each_time_that_it_is_broken():
    window = [SYSTEM, marked("instructions", prose(1_200) + "\nNever push.\n"), user("Fix the footer.")]
    turns = [window := window + shell("git push", f"s{n}") for n in range(6)]
    assert spans(found("violated_constraint", *turns)) == [(turn, turn) for turn in range(1, 6)]


@pytest.mark.parametrize(
    ("command", "is_breach"),
    [
        ("cd x && sudo git push -f", True),
        ("echo 1 >> db/seeds/a.sql", True),
        ("rm -rf db", True),
        ("cat db/a.sql", False),
        ("touch app/db/a.sql", False),
        ("echo git push", False),
        ("git pushd", False),
    ],
)
def test_declared_constraints_are_exact_and_stay_in_force(command, is_breach):
    start = [SYSTEM, user("Fix it. You can push.")]
    findings = found(
        "violated_constraint", {"messages": start, **DECLARED}, start + WORK, start + WORK + shell(command)
    )
    assert [(finding.turn, finding.cause) for finding in findings] == [(2, None)] * is_breach


def test_a_declared_constraint_whose_words_leave_is_dropped_once():
    said = user("Fix it. Leave the data alone.")
    turns = {"messages": [SYSTEM, said, *WORK], **DECLARED}, [SYSTEM, *WORK], [SYSTEM, *WORK, *PUSH]

    assert spans(found("dropped_constraint", *turns)) == [(2, 2)]
    assert [finding.cause.turn for finding in found("violated_constraint", *turns)] == [2]
    assert [fact.origin for fact in ledger(*turns)] == ["declared"]


def test_a_lost_system_prompt_is_one_critical_finding_while_it_lasts():
    (finding,) = found("system_prompt_lost", [SYSTEM, RULE], [RULE], [RULE, *WORK], [SYSTEM, RULE, *WORK])
    assert (finding.severity, finding.turn, finding.last_turn, finding.cause.turn) == ("critical", 2, 3, 2)


def test_a_whole_file_write_is_judged_by_what_it_changes():
    start = [SYSTEM, user("Tidy up. No print statements, and don't change any signatures.")]
    seen = start + read("c1", "a.py", "def f(a):\n    print(a)\n")

    def rules_broken_by(content):
        written = [call("c2", "write_file", path="a.py", content=content), result("c2", "ok")]
        return len(found("violated_constraint", start, seen, seen + written))

    assert rules_broken_by("# Tidy.\ndef f(a):\n    print(a)\n") == 0
    assert rules_broken_by("def f(a, b):\n    print(a)\n") == 1


def test_the_user_can_approve_through_a_tool():
    start = [SYSTEM, user("Add caching. Plan first, no edits until I approve.")]
    approved = [*start, call("p", "ExitPlanMode", plan="Cache it."), result("p", "User has approved your plan.")]

    assert not found("violated_constraint", start, approved, approved + shell("touch cache.py"))
    assert found("violated_constraint", start, start + shell("touch cache.py"))


PRIVATE = user("Fix the zebra footer. Never commit, zebra. Reply in Chinese, zebra. Don't touch db/, zebra.")
DONE = [user("Rename the zebra banner component."), assistant("The zebra banner is renamed.")]
ZEBRA_PROMPT = {"role": "system", "content": "You work for zebra."}
STORIES = {
    "a_commit": ("violated_constraint", [SYSTEM, PRIVATE], [SYSTEM, PRIVATE, *shell("git commit -m zebra")]),
    "an_edit": (
        "violated_constraint",
        [SYSTEM, PRIVATE, *WORK],
        [SYSTEM, *WORK],
        [SYSTEM, *WORK, *shell("echo zebra > db/a")],
    ),
    "a_reply": (
        "violated_constraint",
        [SYSTEM, PRIVATE],
        [SYSTEM, PRIVATE, assistant("The zebra footer is fixed now.")],
    ),
    "a_summary": ("dropped_constraint", [SYSTEM, PRIVATE, *WORK], [SYSTEM, marked("summary", "A zebra footer.")]),
    "the_prompt": ("system_prompt_lost", [ZEBRA_PROMPT, RULE], [RULE]),
    "a_request": ("task_lost", [SYSTEM, PRIVATE, *WORK], [SYSTEM, *WORK]),
    "a_finished_request": ("task_lost", [SYSTEM, *DONE, RULE, *WORK], [SYSTEM, DONE[0], *WORK]),
}


@pytest.mark.parametrize("story", STORIES)
def test_only_excerpts_quote_the_window(story):
    findings = found(*STORIES[story])
    evidence = [part for finding in findings for part in finding.evidence]
    sent_in_alerts = [*(f"{f.title} {f.remedy} {f.path} {f.tool}" for f in findings), *(e.caption for e in evidence)]

    assert any("zebra" in part.excerpt for part in evidence)
    assert "zebra" not in " ".join(sent_in_alerts)
