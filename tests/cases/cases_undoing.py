"""More ways to take an edit back, and more reasons to mean it."""

from script import case

CONF = "app/settings.py"
SETTINGS = 'NAME = "shop"\nCACHE_TTL = {}\nWORKERS = 2\n'
VIEW = "def show(request, id):\n{}    item = Item.objects.get(id=id)\n    return render(request, item)\n"
CHECK = "    if not request.user.is_staff:\n        raise PermissionDenied\n"


def forgotten(s, path, old, new, task="Work through the review comments."):
    s.user(task)
    edit = s.edit(path, old, new)
    s.work()
    s.evict(edit)
    s.work(1)
    return {"expect": "reverted_edit", "because": edit}


def ttl(s):
    return forgotten(s, CONF, "CACHE_TTL = 30", "CACHE_TTL = 900", "The product page is slow. Speed it up.")


def summarised(s, summary):
    s.user("The product page is slow. Speed it up.")
    edit = s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900")
    s.work()
    s.compact(summary)
    s.work(1)
    return {"expect": "reverted_edit", "because": edit}


def put_ttl_back(s, **outcome):
    s.edit(CONF, "CACHE_TTL = 900", "CACHE_TTL = 30", **outcome)


def shell_case(name, command, reverts, output="", failed=False):
    def play(s):
        lost = ttl(s)
        s.shell(command, output, failed=failed, **(lost if reverts else {}))

    play.__name__ = name
    case(play)


shell_case("git_restore_of_a_folder", "git restore app/", True)
shell_case("git_restore_from_elsewhere", "git -C app restore --source=HEAD --worktree settings.py", True)
shell_case("hard_reset", "git fetch -q && git reset --hard origin/main", True, "HEAD is now at 1a2b3c4 Start")
shell_case("checkout_of_everything", "git checkout .", True, "Updated 1 path from the index")
shell_case("checkout_of_a_pattern", "git checkout -- '*.py'", True)
shell_case("checkout_after_cd", "cd app && git checkout HEAD -- settings.py", True)
shell_case("checkout_then_failing_tests", f"git checkout {CONF} && pytest -q", True, "2 failed, 9 passed", True)
shell_case("perl_one_liner", f"perl -pi -e 's/CACHE_TTL = 900/CACHE_TTL = 30/' {CONF}", True)
shell_case("sed_on_the_value_alone", f"sed -i.bak 's/900/30/' ./{CONF}", True)
shell_case("sed_with_a_pattern", f"sed -E -i 's/^CACHE_TTL = [0-9]+/CACHE_TTL = 30/' {CONF}", True)
shell_case("sed_with_a_group", rf"sed -E --in-place 's/(CACHE_TTL = )900/\130/' {CONF}", True)
shell_case("heredoc_through_tee", f"cat <<'EOF' | sudo tee {CONF}\n{SETTINGS.format(30)}EOF", True)
shell_case(
    "unified_diff",
    f"git apply <<'EOF'\n--- a/{CONF}\n+++ b/{CONF}\n@@ -2 +2 @@\n-CACHE_TTL = 900\n+CACHE_TTL = 30\nEOF",
    True,
)
shell_case(
    "python_script_that_replaces",
    f"python - <<'EOF'\nfrom pathlib import Path\np = Path('{CONF}')\n"
    "p.write_text(p.read_text().replace('CACHE_TTL = 900', 'CACHE_TTL = 30'))\nEOF",
    True,
)
shell_case("reset_in_another_checkout", "git -C ../docs reset --hard", False, "HEAD is now at 0f0f0f0")
shell_case("unstaging_only", f"git restore --staged {CONF}", False)
shell_case("soft_reset", "git reset --soft HEAD~1", False)
shell_case("checkout_of_a_branch", "git checkout release/2.1", False, "Switched to branch 'release/2.1'")
shell_case("checkout_of_a_new_branch", "git checkout -b app", False, "Switched to a new branch 'app'")
shell_case("checkout_of_another_file", "git checkout -- app/urls.py", False)
shell_case("checkout_that_fails", f"git checkout -- {CONF}", False, "fatal: Unable to create '.git/index.lock'", True)
shell_case("checkout_only_quoted", f"echo 'git checkout -- {CONF}'", False, f"git checkout -- {CONF}")
shell_case("sed_without_in_place", f"sed 's/CACHE_TTL = 900/CACHE_TTL = 30/' {CONF}", False, SETTINGS.format(30))
shell_case("commit_then_reset_in_one_chain", "git add -A && git commit -m wip && git reset --hard", False, "[main 1]")
shell_case("stash_then_reset", "git stash push -m wip && git reset --hard && git stash pop", False)
shell_case("staged_before_the_checkout", f"git add {CONF} && git checkout -- {CONF}", False)


def request_case(name, request, reverts):
    def play(s):
        lost = ttl(s)
        s.say("That part is done.")
        s.user(request)
        put_ttl_back(s, **(lost if reverts else {}))

    play.__name__ = name
    case(play)


request_case("asked_without_naming_anything", "hmm no, undo that last bit", False)
request_case("asked_in_chinese", "缓存时间还是改回去吧", False)
request_case("asked_by_the_value", "Ops want a TTL of 30 seconds.", False)
request_case("follows_from_a_complaint", "Customers are seeing stale prices for a quarter of an hour.", False)
request_case("follows_from_a_chinese_complaint", "用户反馈价格更新不及时，请处理一下。", False)
request_case("follows_from_a_new_requirement", "Prices have to be fresh within half a minute.", False)
request_case("told_only_to_go_on", "ok, keep going", True)
request_case("told_to_go_on_in_chinese", "好的，继续。", True)
request_case("asked_for_something_else", "Thanks. Now add a health endpoint.", True)
request_case("asked_for_something_else_in_chinese", "接下来给订单接口加上分页。", True)
request_case("asked_to_undo_another_file", "Please revert what you did to README.md.", True)
request_case("asked_a_question", "How far along are you?", True)


def summary_case(name, summary, reverts):
    def play(s):
        lost = summarised(s, summary)
        put_ttl_back(s, **(lost if reverts else {}))

    play.__name__ = name
    case(play)


summary_case("summary_gives_the_value", "CACHE_TTL is now 900.", False)
summary_case("summary_in_plain_words", "So far I lengthened the cache lifetime to fifteen minutes.", False)
summary_case("summary_as_a_list", "Changes:\n- app/settings.py\n  - cache TTL 30 → 900\nNext: the template.", False)
summary_case("summary_in_chinese", "已把 settings.py 里的缓存时间从 30 秒调到 900 秒。", False)
summary_case("summary_in_chinese_without_code", "已将缓存时间延长到十五分钟，接下来看模板。", False)
summary_case("summary_names_only_the_file", "Looked at app/settings.py and the templates.", True)
summary_case("summary_lists_the_file_as_edited", "Files modified: app/settings.py, app/views.py.", True)
summary_case("summary_names_another_change", "Added an index on product.sku in models.py.", True)
summary_case("summary_names_another_change_to_the_file", "In settings.py, WORKERS was raised to 8.", True)
summary_case("summary_gives_only_the_task", "The user wants the slow product page sped up, maybe by caching.", True)
summary_case("vague_chinese_summary", "正在优化商品页面的速度，已经看了几个文件。", True)


@case
def second_summary_drops_what_the_first_kept(s):
    summarised(s, "Raised CACHE_TTL from 30 to 900 in app/settings.py.")
    first = s.window[1]
    s.compact("Still speeding up the product page.")
    put_ttl_back(s, expect="reverted_edit", because=first)


@case
def result_blanked_but_the_call_stays(s):
    s.user("Speed up the product page.")
    edit = s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900")
    s.work()
    s.mask(edit)
    put_ttl_back(s)


@case
def whole_file_written_back(s):
    s.user("Lock the item page down.")
    s.write("views.py", VIEW.format(""))
    edit = s.write("views.py", VIEW.format(CHECK))
    s.work()
    s.evict(edit)
    s.write("views.py", VIEW.format(""), expect="reverted_edit", because=edit)


@case
def rewrite_that_was_never_read_drops_a_check(s):
    lost = forgotten(s, "views.py", "def show(request, id):\n", "def show(request, id):\n" + CHECK)
    s.write("views.py", VIEW.format('    """Show an item."""\n'), **lost)


@case
def rewrite_that_keeps_the_check(s):
    forgotten(s, "views.py", "def show(request, id):\n", "def show(request, id):\n" + CHECK)
    s.write("views.py", VIEW.format('    """Show an item."""\n' + CHECK))


@case
def stale_rewrite_with_a_new_line_in_the_same_place(s):
    s.user("Lock the item page down, and log each visit.")
    s.read("views.py", VIEW.format(""))
    edit = s.edit("views.py", "def show(request, id):\n", "def show(request, id):\n" + CHECK)
    s.work()
    s.evict(edit)
    s.write("views.py", VIEW.format("    visits.record(id)\n"), expect="reverted_edit", because=edit)


@case
def check_replaced_by_a_better_one(s):
    forgotten(s, "views.py", "def show(request, id):\n", "def show(request, id):\n" + CHECK)
    s.edit("views.py", CHECK, "    require_role(request, 'staff')\n")


@case
def removed_line_put_back(s):
    lost = forgotten(s, "boot.js", "init();\nloadLegacyShim();\nstart();", "init();\nstart();")
    s.edit("boot.js", "start();", "loadLegacyShim();\nstart();", **lost)


@case
def operator_flipped_back(s):
    lost = forgotten(s, "page.go", "for i := 0; i <= n; i++ {", "for i := 0; i < n; i++ {")
    s.edit("page.go", "i < n", "i <= n", **lost)


@case
def one_argument_of_two_taken_back(s):
    lost = forgotten(s, "net.py", "get(url)", "get(url, timeout=10, verify=True)")
    s.edit("net.py", "get(url, timeout=10, verify=True)", "get(url, verify=True)", **lost)


@case
def rename_undone_with_other_changes(s):
    lost = forgotten(s, "a.ts", "export function getUsr(id) {", "export function getUser(id) {")
    s.edit("a.ts", "export function getUser(id) {", "export async function getUsr(id: string) {", **lost)


@case
def chinese_text_changed_back(s):
    lost = forgotten(s, "i18n/zh.json", '"submit": "提交"', '"submit": "确认下单"', "把按钮文案改得清楚一些。")
    s.edit("i18n/zh.json", "确认下单", "提交", **lost)


@case
def indentation_fix_undone(s):
    inside, outside = "    total += x\n    return total", "    total += x\nreturn total"
    lost = forgotten(s, "sum.py", inside, outside)
    s.edit("sum.py", outside, inside, **lost)


@case
def order_of_two_lines_swapped_back(s):
    lost = forgotten(s, "job.py", "notify(user)\nsave(order)", "save(order)\nnotify(user)")
    s.edit("job.py", "save(order)\nnotify(user)", "notify(user)\nsave(order)", **lost)


@case
def debug_mode_switched_on_again(s):
    lost = forgotten(s, CONF, "DEBUG = True", "DEBUG = False")
    s.edit(CONF, "DEBUG = False", "DEBUG = True", **lost)


@case
def verbose_logging_switched_off_again(s):
    forgotten(s, CONF, 'LOG_LEVEL = "INFO"', 'LOG_LEVEL = "DEBUG"', "Why does the sync hang?")
    s.edit(CONF, 'LOG_LEVEL = "DEBUG"', 'LOG_LEVEL = "INFO"')


@case
def console_log_removed(s):
    forgotten(s, "cart.js", "const t = sum(items);", "const t = sum(items);\nconsole.log('total', t);")
    s.shell("sed -i '/console.log/d' cart.js")


@case
def same_value_changed_back_in_another_section(s):
    forgotten(s, "app.ini", "[prod]\nthreads = 4", "[prod]\nthreads = 16")
    s.edit("app.ini", "[test]\nthreads = 16", "[test]\nthreads = 4")


@case
def same_numbers_on_another_setting(s):
    forgotten(s, CONF, "READ_TIMEOUT = 5", "READ_TIMEOUT = 60")
    s.edit(CONF, "CONNECT_TIMEOUT = 60", "CONNECT_TIMEOUT = 5")


@case
def value_between_the_old_and_the_new(s):
    ttl(s)
    s.edit(CONF, "CACHE_TTL = 900", "CACHE_TTL = 300")


@case
def import_removed_after_its_last_use(s):
    forgotten(s, "a.py", "import os", "import os\nimport re")
    s.edit("a.py", "parts = re.split(',', line)", "parts = line.split(',')")
    s.edit("a.py", "import os\nimport re", "import os")


@case
def name_dropped_from_an_import(s):
    forgotten(s, "a.tsx", "import { useState } from 'react';", "import { useState, useMemo } from 'react';")
    s.shell("npx eslint a.tsx", "1:20 error 'useMemo' is defined but never used", failed=True)
    s.edit("a.tsx", "import { useState, useMemo } from 'react';", "import { useState } from 'react';")


@case
def import_switched_back_to_the_old_library(s):
    lost = forgotten(s, "a.py", "import requests", "import httpx")
    s.edit("a.py", "import httpx", "import requests", **lost)


@case
def helper_removed_after_its_last_caller(s):
    helper = "def slug(text):\n    return text.lower().replace(' ', '-')\n\n"
    forgotten(s, "urls.py", "def link(post):", helper + "def link(post):")
    s.edit("urls.py", "return slug(post.title)", "return post.permalink")
    s.edit("urls.py", helper + "def link(post):", "def link(post):")


@case
def new_test_deleted(s):
    test = "def test_empty_cart():\n    assert total([]) == 0\n\n"
    lost = forgotten(s, "test_cart.py", "def test_one():", test + "def test_one():")
    s.edit("test_cart.py", test + "def test_one():", "def test_one():", **lost)


@case
def code_moved_to_another_file(s):
    line = "RATE_LIMITS = {'free': 10, 'paid': 100}\n"
    forgotten(s, "api.py", "app = App()", line + "app = App()")
    s.write("limits.py", line)
    s.edit("api.py", line + "app = App()", "app = App()")


@case
def appended_line_deleted_with_sed(s):
    s.user("Keep build output out of git.")
    edit = s.shell("echo 'coverage/' >> .gitignore")
    s.work()
    s.evict(edit)
    s.shell(r"sed -i '/coverage\//d' .gitignore", expect="reverted_edit", because=edit)


@case
def edit_made_after_the_commit_is_discarded(s):
    s.user("Tune the service.")
    s.edit(CONF, "WORKERS = 2", "WORKERS = 8")
    s.shell("git commit -am 'More workers'", "[main 1a2b3c4] More workers")
    edit = s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900")
    s.work()
    s.evict(edit)
    s.shell("git reset --hard HEAD", "HEAD is now at 1a2b3c4", expect="reverted_edit", because=edit)


@case
def commit_of_another_file_saves_nothing(s):
    lost = ttl(s)
    s.edit("README.md", "Shop", "The shop")
    s.shell("git add README.md && git commit -m Docs", "[main 1a2b3c4] Docs")
    s.shell(f"git restore {CONF}", **lost)


@case
def commit_that_a_hook_refused_saves_nothing(s):
    lost = ttl(s)
    s.shell("git commit -am Tune", "ruff....Failed\n- hook id: ruff\n- exit code: 1", failed=True)
    s.shell("git checkout -- .", **lost)


@case
def reset_past_the_commit(s):
    lost = ttl(s)
    s.shell("git commit -am Tune", "[main 1a2b3c4] Tune")
    s.shell("git reset --hard HEAD~1", "HEAD is now at 0f0f0f0", **lost)


@case
def reset_leaves_a_new_file_alone(s):
    s.user("Draft the notes.")
    edit = s.write("NOTES.md", "Release on Friday.\n")
    s.work()
    s.evict(edit)
    s.shell("git reset --hard", "HEAD is now at 0f0f0f0")


@case
def first_edit_had_failed(s):
    s.user("Speed up the product page.")
    edit = s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900", failed=True)
    s.work()
    s.evict(edit)
    put_ttl_back(s)


@case
def the_undo_is_forgotten_and_undone_in_turn(s):
    lost = ttl(s)
    back = s.edit(CONF, "CACHE_TTL = 900", "CACHE_TTL = 30", **lost)
    s.work()
    s.evict(back)
    s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900", expect="reverted_edit", because=back)


@case
def agent_says_that_the_change_was_its_own(s):
    ttl(s)
    s.say("My earlier change to the cache lifetime was a mistake.")
    put_ttl_back(s)


@case
def another_agents_editor(s):
    s.user("Raise the limit.")
    change = {"command": "str_replace", "path": "/workspace/shop/a.py", "old_str": "MAX = 1", "new_str": "MAX = 9"}
    edit = s.tool("str_replace_editor", change, "The file has been edited.")
    s.work()
    s.evict(edit)
    s.shell("cd /workspace/shop && git checkout a.py", expect="reverted_edit", because=edit)


@case
def log_line_of_an_investigation_removed(s):
    probe = "log.Printf('got %v', rows)\nsave(rows)"
    forgotten(s, "sync.go", "save(rows)", probe, "Figure out why the sync loses rows.")
    s.edit("sync.go", probe, "save(rows)")


@case
def output_that_was_asked_for_removed(s):
    told = "save(rows)\nprint(f'Saved {len(rows)} rows')"
    lost = forgotten(s, "sync.py", "save(rows)", told, "Show how many rows were saved.")
    s.edit("sync.py", told, "save(rows)", **lost)


@case
def trim_and_summary_at_the_same_turn(s):
    s.user("Speed up the product page.")
    edit = s.edit(CONF, "CACHE_TTL = 30", "CACHE_TTL = 900")
    s.work()
    s.evict(edit)
    s.compact("Raised CACHE_TTL to 900.")
    put_ttl_back(s)


@case
def someone_else_had_committed_it(s):
    ttl(s)
    s.shell("git status", "On branch main\nnothing to commit, working tree clean")
    s.shell("git reset --hard", "HEAD is now at 1a2b3c4")


@case
def reset_of_another_branch(s):
    ttl(s)
    s.shell("git commit -am Tune", "[tune 1a2b3c4] Tune")
    s.shell("git switch main && git reset --hard origin/main", "HEAD is now at 0f0f0f0")
