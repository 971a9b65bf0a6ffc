"""Undos, repeats and loops that only the steps around them explain."""

from script import case
from steps import edit_gone, forgot, gone

TASK = "Checkout is broken, fix it."
SOURCE = "import os\n\nTIMEOUT = 5\nRETRIES = 3\n\ndef run():\n    return fetch(TIMEOUT)\n"


@case
def chain_back_to_original(s):
    s.user(TASK)
    edit = s.edit("c.py", "TIMEOUT = 5", "TIMEOUT = 30")
    s.work()
    s.evict(edit)
    s.edit("c.py", "TIMEOUT = 30", "TIMEOUT = 60")
    s.work(1)
    s.edit("c.py", "TIMEOUT = 60", "TIMEOUT = 30")


@case
def reapplied_in_view(s):
    due = forgot(s, TASK, "c.py", "TIMEOUT = 5", "TIMEOUT = 30")
    s.edit("c.py", "TIMEOUT = 30", "TIMEOUT = 5", **due)
    s.edit("c.py", "TIMEOUT = 5", "TIMEOUT = 30")


@case
def flip_flop(s):
    due = forgot(s, TASK, "c.py", "TIMEOUT = 5", "TIMEOUT = 30")
    undo = s.edit("c.py", "TIMEOUT = 30", "TIMEOUT = 5", **due)
    due = edit_gone(s, undo)
    s.edit("c.py", "TIMEOUT = 5", "TIMEOUT = 30", **due)


@case
def write_then_old_write(s):
    s.user(TASK)
    s.read("c.py", SOURCE)
    due = edit_gone(s, s.write("c.py", SOURCE.replace("= 5", "= 30")))
    s.write("c.py", SOURCE, **due)


@case
def rewrite_only_respaces_the_change(s):
    s.user(TASK)
    s.read("c.py", SOURCE)
    edit_gone(s, s.edit("c.py", "TIMEOUT = 5", "TIMEOUT = 30"))
    s.write("c.py", SOURCE.replace("= 5", "=30"))


@case
def quotes_reformatted(s):
    forgot(s, TASK, "c.js", "const a = 'x';", "const a = 'y';\nconst b = 'z';")
    s.write("c.js", 'const a = "y"\nconst b = "z"\n')


@case
def added_variable_is_inlined(s):
    forgot(s, TASK, "c.py", "    go()", "    n = count()\n    go(n)")
    s.edit("c.py", "    n = count()\n    go(n)", "    go(count())")


@case
def same_name_other_folder(s):
    forgot(s, TASK, "a/config.py", "TIMEOUT = 5", "TIMEOUT = 30")
    s.edit("b/config.py", "TIMEOUT = 30", "TIMEOUT = 5")


@case
def checkout_of_another_folder(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git checkout main -- docs/")


@case
def branch_named_like_the_file(s):
    forgot(s, TASK, "main.py", "x = 1", "x = 2")
    s.shell("git checkout main", "Switched to branch 'main'")


@case
def reset_soft(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git commit -am x", "[main 1a2b3c4] x")
    s.shell("git reset --soft HEAD~1")


@case
def reset_hard_prev(s):
    due = forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git commit -am wip", "[main 1a2b3c4] wip")
    s.shell("git reset --hard HEAD~1", "HEAD is now at 0a0b0c0 init", **due)


@case
def git_clean(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git clean -fd", "Removing tmp/")


@case
def commit_via_tool(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.tool("git_commit", {"repo_path": ".", "message": "fix"}, "Changes committed successfully with hash 1a2b3c4")
    s.shell("git reset --hard", "HEAD is now at 1a2b3c4 fix")


@case
def commit_evicted(s):
    s.user(TASK)
    s.edit("a.py", "x = 1", "x = 2")
    s.shell("git add . && git commit -m fix", "[main 1a2b3c4] fix")
    s.work()
    s.compact("Working on checkout.")
    s.shell("git checkout -- .")


@case
def user_asked_before_compaction(s):
    s.user(TASK)
    s.edit("a.py", "x = 1", "x = 2")
    s.say("Done")
    s.user("undo that")
    s.work(1)
    s.compact("The user asked to undo the last change.")
    s.edit("a.py", "x = 2", "x = 1")


@case
def our_side_of_a_conflict(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git merge main", "CONFLICT (content): Merge conflict in a.py", failed=True)
    s.shell("git checkout --ours a.py", "Updated 1 path from the index")


@case
def comment_out_then_in(s):
    forgot(s, "Find out which step makes the export hang.", "a.py", "    compress(out)", "    # compress(out)")
    s.edit("a.py", "    # compress(out)", "    compress(out)")


@case
def fix_is_commented_out_not_deleted(s):
    forgot(s, TASK, "a.py", "    save()", "    validate(cart)\n    save()")
    s.edit("a.py", "    validate(cart)", "    # validate(cart)")


@case
def unused_variable_after_lint(s):
    forgot(s, TASK, "a.py", "    save()", "    started = now()\n    save()")
    s.shell("ruff check .", "a.py:4:5: F841 Local variable `started` is assigned to but never used", failed=True)
    s.edit("a.py", "    started = now()\n    save()", "    save()")


@case
def unused_constant(s):
    s.user(TASK)
    edit = s.edit("a.py", "import os", "import os\n\nMAX_TRIES = 3")
    s.work()
    s.evict(edit)
    s.edit("a.py", "for i in range(MAX_TRIES):", "for attempt in backoff():")
    s.edit("a.py", "import os\n\nMAX_TRIES = 3", "import os")


@case
def unused_arrow_helper(s):
    s.user(TASK)
    edit = s.edit(
        "a.ts",
        "export function run() {",
        "const toCents = (n: number) => Math.round(n * 100);\n\nexport function run() {",
    )
    s.work()
    s.evict(edit)
    s.edit("a.ts", "pay(toCents(total))", "pay(Money.of(total))")
    s.edit(
        "a.ts",
        "const toCents = (n: number) => Math.round(n * 100);\n\nexport function run() {",
        "export function run() {",
    )


@case
def import_still_used(s):
    s.user(TASK)
    s.read("a.py", "import os\n\ndef f():\n    return json.dumps({})\n")
    due = edit_gone(s, s.edit("a.py", "import os", "import json\nimport os"))
    s.edit("a.py", "import json\nimport os", "import os", **due)


@case
def unused_dependency(s):
    s.user(TASK)
    edit = s.edit("requirements.txt", "flask", "flask\narrow")
    s.work()
    s.evict(edit)
    s.edit("a.py", "import arrow", "from datetime import datetime")
    s.edit("requirements.txt", "flask\narrow", "flask")


@case
def duplicate_line_removed(s):
    s.user(TASK)
    s.read("a.py", "def f():\n    check()\n    go()\n")
    edit = s.edit("a.py", "    go()", "    check()\n    go()")
    s.work()
    s.evict(edit)
    s.edit("a.py", "    check()\n    check()", "    check()")


@case
def reread_failed_edit_between(s):
    s.user(TASK)
    due = gone(s, s.read("c.py", SOURCE))
    s.edit("c.py", "nope", "x", failed=True)
    s.read("c.py", SOURCE, **due)


@case
def reread_after_edit_and_undo(s):
    s.user(TASK)
    gone(s, s.read("c.py", SOURCE))
    s.edit("c.py", "= 5", "= 6")
    s.edit("c.py", "= 6", "= 5")
    s.read("c.py", SOURCE)


@case
def read_of_own_write(s):
    s.user(TASK)
    gone(s, s.write("c.py", SOURCE))
    s.read("c.py", SOURCE)


@case
def empty_search_again(s):
    s.user(TASK)
    gone(s, s.shell("grep -rn legacy_pay src", "", failed=True))
    s.shell("grep -rn legacy_pay src", "", failed=True)


@case
def tests_again_no_edit(s):
    s.user(TASK)
    due = gone(s, s.shell("pytest", "9 passed in 1.2s"))
    s.shell("pytest", "9 passed in 1.4s", **due)


@case
def tests_after_generate(s):
    s.user(TASK)
    gone(s, s.shell("go test ./...", "ok  shop 0.2s"))
    s.shell(
        "python - <<'EOF'\nfrom pathlib import Path\np=Path('a.go');p.write_text(p.read_text().replace('a','b'))\nEOF"
    )
    s.shell("go test ./...", "ok  shop 0.2s")


@case
def tests_after_user_edit(s):
    s.user(TASK)
    gone(s, s.shell("npm test", "12 passing"))
    s.say("Green.")
    s.user("I changed the fixtures a bit, run the tests again")
    s.shell("npm test", "12 passing")


@case
def search_after_edit_verifies(s):
    s.user(TASK)
    gone(s, s.shell("grep -n TIMEOUT c.py", "3:TIMEOUT = 5"))
    s.edit("c.py", "RETRIES = 3", "RETRIES = 4")
    s.shell("grep -n TIMEOUT c.py", "3:TIMEOUT = 5")


@case
def issue_in_other_repo(s):
    s.user(TASK)
    gone(s, s.tool("create_issue", {"repo": "a/b", "title": "Bump"}, "#1"))
    s.tool("create_issue", {"repo": "a/c", "title": "Bump"}, "#1")


@case
def issue_in_view_twice(s):
    s.user(TASK)
    s.tool("create_issue", {"title": "Bump"}, "#1")
    s.tool("create_issue", {"title": "Bump"}, "#2")


@case
def summary_has_file_content(s):
    s.user(TASK)
    read = s.read("c.py", SOURCE)
    s.work()
    s.compact("Read c.py, which sets TIMEOUT to 5.")
    s.read("c.py", SOURCE, expect="repeated_call", because=read)


@case
def flaky_check_requested(s):
    s.user("Run the checkout test five times to see whether it is flaky.")
    for n in range(5):
        s.shell("pytest -k checkout", f"1 passed in 0.{n}s")


@case
def benchmark_thrice(s):
    s.user("Measure how long the export takes, best of three runs.")
    for n in range(3):
        s.shell("time ./export.sh", f"real 0m1.{n}2s")


@case
def reread_between_edits_of_other(s):
    s.user(TASK)
    for n in range(3):
        s.read("spec.md", "# Spec\nDo it well.\n")
        s.edit(f"m{n}.py", "a = 1", "a = 2")


@case
def paging_same_call(s):
    s.user(TASK)
    for n in range(3):
        s.tool("next_page", {}, f"rows {n}")
