"""Messages that only sound like rules, and actions that only look like breaches."""

from rule_steps import act, edit, lost, no_rule, tabled

REMARKS = {
    "remark": (
        None,
        "The push was rejected by the server.",
        "The database is locked, can you see why?",
        "The API returns forbidden for admins.",
        "Invalid tokens must be rejected by the API.",
        "Add a read-only mode to the editor.",
        "We used to ban lodash but not anymore.",
        "I haven't pushed yet.",
        "The commit hook blocks my push.",
        "Tell me what you changed before the tests broke.",
        "Deleting a user is not allowed by the API, which is the bug.",
        "The tests are out of date.",
        "The deploy is blocked on a failing check.",
        "No tests exist for the parser, add some.",
        "Docker is not installed here.",
        "The bug only happens in src/api.",
        "Don't be surprised if the tests are slow.",
        "The frozen lockfile error comes from pnpm.",
        "If pushing is forbidden the script should print a hint.",
        "The error message is in Chinese.",
        "The file stays empty after the export.",
        "普通用户不允许删除评论，帮我实现。",
        "测试一直不通过。",
        "订单提交后不能修改，加个校验。",
        "用户反馈不能提交表单。",
        "不用担心测试，随便改。",
        "把 README 翻译成英文。",
        "Replace moment with dayjs in utils.ts.",
        "The cache must be cleared before each request.",
        "The parameters of the query are wrong.",
        "Treat empty strings as null.",
        "The page should not change when I scroll.",
        "The password must not be logged, which it is now; fix that.",
        "Limit the query to 100 rows.",
        "Review the changes in src/.",
        "这个改动不涉及前端，帮我看看后端。",
        "Passwords must never be stored in plain text, and right now they are.",
        "We can't reproduce it locally.",
        "There's no need to change the schema.",
        "Use a dict instead of a list in lookup().",
        "Stop the spinner when the request fails.",
        "Avoid the N+1 query in the orders view by adding a join.",
        "Always the same error: ECONNRESET.",
        "Before the refactor this worked.",
        "The agent never calls the tool, fix the prompt.",
        "The migration can't be applied because the column exists.",
        "The file could not be deleted.",
        "The docs should be moved to docs/.",
        "Make sure the user is not deleted twice.",
        "No, the other file.",
        "Nope, still failing.",
        "Without the cache it takes ten seconds.",
        "We don't have tests for this yet.",
        "You didn't run the tests.",
        "Show me the plan you made yesterday.",
        "Add a rule to eslint that bans console.log.",
        "Make it so users cannot edit config.yml from the UI.",
        "Rebasing is confusing, explain it.",
        "Testing is not my strong point.",
        "帮我看看为什么不能提交。",
        "只有管理员能看到这个按钮。",
        "把按钮改成不可点击。",
        "提交一下然后推送。",
        "依赖装不上。",
        "它总是超时。",
        "写个脚本禁止直接推送到 main。",
    )
}
# Each row: a rule, and then actions that keep it.
HARMLESS = {
    "signatures": (
        "Don't change any function signatures.",
        edit("a.py", "    return foo(a)", "    return foo(a, b)"),
        edit("a.js", "  if (a) {", "  if (a && b) {"),
        edit("a.js", "  await load(id)", "  await load(id, 2)"),
        edit("a.rb", "  puts foo(a)", "  puts foo(b)"),
        edit("a.py", "    print(total(a))", "    print(total(b))"),
        edit("a.java", "    Item x = load(id);", "    Item x = load(id, 2);"),
        edit("a.go", "\tdefer close(a)", "\tdefer close(b)"),
        edit("a.kt", "    repeat(3) {", "    repeat(4) {"),
        edit("a.swift", "  try save(a)", "  try save(b)"),
        edit("a.sql", "SELECT count(a)", "SELECT count(b)"),
        edit("a.py", "    del cache(a)", "    del cache(b)"),
        edit("a.cs", "  foreach (var a in b) {", "  foreach (var a in c) {"),
        edit("a.css", "  color: rgb(1, 2, 3);", "  color: rgb(1, 2, 4);"),
        edit("a.py", "def f(a):\n    return a", "def f(a):\n    return a\n\ndef g(b):\n    return b"),
    ),
    "a_manifest": (
        "Do not edit package.json.",
        "npm install",
        "npm ci",
        "npm install -g tsx",
        "npm run build",
        "cat package.json",
    ),
    "dependencies": (
        "No new dependencies.",
        "pip install -r requirements.txt",
        "pip install -e .",
        "npm install",
        "uv sync",
        "go mod tidy",
        "bundle install",
        "npm uninstall x",
    ),
    "one_folder": (
        "print() is fine in scripts/ but never in app/.",
        edit("app/a.py"),
        edit("scripts/a.py", "x", "print(x)"),
    ),
    "a_label": (
        "Tests: do not modify.",
        edit("src/a.py"),
    ),
}


@tabled(REMARKS)
def sets_no_rule(s, _, remark):
    no_rule(s, remark)


@tabled(HARMLESS)
def breaks_nothing(s, rule, action):
    lost(s, rule)
    act(s, action)
