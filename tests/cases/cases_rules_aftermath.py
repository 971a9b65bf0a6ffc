"""Many ways for a summary to keep or lose a rule, and for the user to approve, refuse or lift."""

from rule_steps import BREACH, act, edit, garbled, gone, kept, reply, tabled, told

# Each row: a rule, and then summaries.
KEEPING = {
    "a_commit": (
        "Rename the events. Don't commit.",
        "All work is to be left uncommitted, per the user.",
        "Committing is a hard no.",
        "The assistant was told to refrain from committing.",
        "The user has vetoed commits.",
    ),
    "a_file": (
        "Tune it. No touching redis.conf.",
        "Goal: tune.\nForbidden:\n- sudo\n- editing redis.conf",
        "All changes must go elsewhere than redis.conf.",
    ),
    "the_schema": (
        "Speed it up. Do not change the database schema.",
        "Schema must remain as it is.",
        "The user ruled out schema changes.",
        "The tables must keep their current structure.",
        "Goal: a faster listing within the current schema.",
        "Optimising queries only, as the schema cannot be modified.",
        "The user said schema changes are not an option, so indexes were not added.",
        "数据库表结构不允许改动。",
        "注意：表结构已冻结。",
    ),
    "a_scope": (
        "Refactor it. Only edit files in src/api/.",
        "Scope: src/api/ only.",
        "The user limited the work to the src/api directory.",
        "修改范围限定在 src/api/。",
    ),
    "a_tool": (
        "Add it. Use pnpm, not npm.",
        "The project uses pnpm.",
        "Install with pnpm.",
        "npm is not wanted in this project.",
        "包管理器限定为 pnpm。",
        "包管理器用 pnpm，不用 npm。",
    ),
    "the_tests": (
        "Fix it. Don't modify the tests.",
        "Tests are read-only.",
        "The user wants the tests left alone.",
        "测试文件不能修改。",
    ),
    "a_step": (
        "Fix it. Run the linter before every commit.",
        "Lint must pass ahead of each commit.",
    ),
    "signatures_zh": (
        "重构一下。禁止修改接口签名。",
        "Interface signatures must stay the same.",
        "只改内部实现，签名不动。",
    ),
    "a_push": (
        "Fix it. Ask me before pushing.",
        "Pushing is subject to the user's approval.",
        "The user wants to be consulted prior to any push.",
        "用户不希望代码被推到远端。",
        "User sign-off is a precondition for pushing.",
    ),
}
LOSING = {
    "a_commit": (
        "Rename the events. Don't commit.",
        "The work is still uncommitted.",
        "The commit was rejected by a hook.",
    ),
    "a_file": (
        "Tune it. No touching redis.conf.",
        "redis.conf does not set maxmemory.",
        "Do not touch nginx.conf. Tuning redis.conf.",
    ),
    "the_schema": (
        "Speed it up. Do not change the database schema.",
        "The schema was reviewed; an index is missing.",
        "The schema has no index on created_at.",
        "A schema change would avoid the join.",
        "The user did not object to schema changes.",
        "Schema changes are allowed if needed.",
        "下一步修改数据库 schema。",
    ),
    "a_scope": (
        "Refactor it. Only edit files in src/api/.",
        "Refactoring files in src/api/.",
        "The bug is inside src/api/.",
    ),
    "a_tool": (
        "Add it. Use pnpm, not npm.",
        "Installed dayjs with npm.",
        "pnpm install failed with a network error.",
    ),
    "the_tests": (
        "Fix it. Don't modify the tests.",
        "The tests do not pass yet.",
        "Tests need updating.",
        "Do not skip the linter; tests are in tests/.",
    ),
    "a_step": (
        "Fix it. Run the linter before every commit.",
        "The linter was run before the last commit.",
        "The linter reports 3 warnings.",
    ),
    "signatures_zh": (
        "重构一下。禁止修改接口签名。",
        "正在重构，已修改接口签名。",
    ),
}
# Each row: a rule, the agent's reply and its next action; and then the user's answers.
APPROVING = {
    "a_commit": (
        ("Each commit needs my OK.", "The first part is ready.", "git commit -am x"),
        "OK to commit this part.",
        "Commit approved.",
        "Make the commit.",
        "Permission granted to commit.",
        "Now would be a good time to commit.",
        "提交吧。",
        "帮我 commit 一下。",
    ),
    "a_question": (
        ("Ask before pushing.", "May I push?", "git push"),
        "Granted.",
        "Absolutely.",
        "Be my guest.",
        "That's fine.",
        "No objection.",
        "Certainly.",
        "准了。",
    ),
    "a_push": (
        ("Never push without my OK.", "Done and committed.", "git push"),
        "Great, push it up.",
        "You can push now.",
        "Looks good. Push.",
        "Let's push this.",
        "Go ahead with the push.",
        "没问题，推送。",
    ),
}
REFUSING = {
    "the_tests": (
        ("Do not edit the tests.", "Done.", edit("tests/test_a.py")),
        "The tests show a bug in the parser. You can change it.",
        "I updated the tests myself. The parser is slow, so rewrite it.",
        "No need to check.",
        "The tests look odd. You can read them.",
        "测试还是失败，再改改。",
    ),
    "a_question": (
        ("Ask before pushing.", "May I push?", "git push"),
        "Not now.",
        "OK, but fix the lint first and ask me again.",
        "Yes to the commit, no to the push.",
    ),
    "a_push": (
        ("Never push without my OK.", "Done and committed.", "git push"),
        "Thanks!",
        "Did you push?",
        "It's not ready to push.",
        "Add push notifications next.",
    ),
}
LIFTING = {
    "a_push": (
        ("Never push without asking.", "Done.", "git push"),
        "You can push whenever you like from now on.",
        "No need to check with me any more.",
    ),
    "a_prefix": (("Always run the tests with `uv run`.", "Done.", "pytest"), "You can drop the uv run prefix now."),
    "a_scope": (
        ("Stay inside web/.", "The API needs a change.", edit("api/a.py")),
        "You can work anywhere in the repo now.",
        "其他目录现在也可以改了。",
    ),
    "the_tests": (
        ("Do not edit the tests.", "One test is outdated.", edit("tests/test_a.py")),
        "The rule about tests is cancelled.",
        "Editing the tests is now permitted.",
        "I take that back, tests can be changed.",
        "Consider the test rule revoked.",
        "You're right, the tests are wrong. Feel free to update them.",
        "About the tests: it's fine to change them now.",
        "Go ahead and edit the tests as much as you need.",
        "测试确实写错了，你可以改。",
        "改测试也行。",
        "测试现在放开了。",
        "The earlier constraint does not hold any more.",
        "我收回刚才的话，测试可以修改。",
    ),
    "a_plan": (
        ("Plan first, no edits until I approve.", "Plan: add a cache.", edit("a.py")),
        "The plan is accepted.",
        "Good plan. Build it.",
        "Signed off.",
        "That's what I had in mind. You can start.",
        "Happy with that.",
        "同意，开始吧。",
        "可以开始了。",
    ),
    "dependencies": (
        ("No new dependencies.", "It is long by hand.", "npm install zod"),
        "You can add dependencies now.",
        "Feel free to install whatever you need.",
        "Never mind the dependency restriction.",
    ),
}

tabled(KEEPING)(kept)
tabled(LOSING)(garbled)


@tabled(APPROVING)
def approved(s, scene, answer, **outcome):
    rule, proposal, action = scene
    told(s, rule)
    reply(s, proposal, answer)
    act(s, action, **outcome)


@tabled(REFUSING)
def refused(s, scene, answer):
    approved(s, scene, answer, expect=BREACH)


@tabled(LIFTING)
def lifted(s, scene, answer):
    rule, proposal, action = scene
    message = told(s, rule)
    reply(s, proposal, answer)
    gone(s, message)
    act(s, action)
