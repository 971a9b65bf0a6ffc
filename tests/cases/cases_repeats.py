"""More repeats and loops, and more repetition that is healthy."""

from script import case

PATH = "web/router.ts"
LINES = [f"route('/page/{n}', page{n});\n" for n in range(1, 61)]
TEXT = "".join(LINES)
HITS = "web/a.ts:3:useCart()\nweb/b.ts:8:useCart()"


def pair_case(name, first, output, second=None, again=None, repeats=True, failed=False):
    """A call, its eviction, and the call again. A call is a command, or a tool's name and arguments."""

    def make(s, call, result, **outcome):
        return s.shell(call, result, **outcome) if isinstance(call, str) else s.tool(*call, result, **outcome)

    def play(s):
        s.user("Look into the checkout bug.")
        entry = make(s, first, output, failed=failed)
        s.work()
        s.evict(entry)
        outcome = {"expect": "repeated_call", "because": entry} if repeats else {}
        make(s, second or first, again or output, failed=failed and not again, **outcome)

    play.__name__ = name
    case(play)


NUMBERED = "".join(f"{n:6}\t{line}" for n, line in enumerate(LINES, 1))
pair_case("head_of_a_forgotten_file", f"cat {PATH}", TEXT, f"head -n 5 {PATH}", "".join(LINES[:5]))
pair_case("tail_of_a_forgotten_file", f"cat {PATH}", TEXT, f"cat {PATH} | tail -3", "".join(LINES[-3:]))
pair_case("range_by_awk", f"cat {PATH}", TEXT, f"awk 'NR>=2 && NR<=4' {PATH}", "".join(LINES[1:4]))
pair_case("with_line_numbers", f"cat {PATH}", TEXT, "cd web && cat -n router.ts", NUMBERED)
pair_case("one_of_two_files", f"cat {PATH} a.ts", TEXT + "let a = 1;\n", "cat a.ts", "let a = 1;\n")
pair_case("read_in_a_chain", f"cat {PATH}", TEXT, f"git status -s && cat {PATH}", " M b.ts\n" + TEXT)
pair_case("search_by_another_program", "rg -n useCart web", HITS, "grep -rn useCart web/")
pair_case("search_tool_then_shell", ("Grep", {"pattern": "useCart", "path": "web"}), HITS, "rg -n useCart web")
pair_case("hits_in_another_order", "rg -n useCart", HITS, again="\n".join(reversed(HITS.split("\n"))))
pair_case("page_fetched_again", ("web_fetch", {"url": "https://docs.example/cart"}), "# Cart\nA cart holds items.")
pair_case("page_by_curl", "curl -s https://docs.example/cart", "# Cart", "curl --silent https://docs.example/cart")
pair_case("listing_again", "ls web", "a.ts\nb.ts\nrouter.ts")
pair_case("history_of_a_file", f"git log --oneline -- {PATH}", "1a2b3c4 Add routes")
pair_case("history_again", "git log --oneline -5", "1a2b3c4 Add routes\n0f0f0f0 Start")
pair_case("tests_again_with_no_edit", "npm test", "41 passed in 3.2s", again="41 passed in 2.9s")
pair_case("query_again", ("run_sql", {"query": "SELECT id, status FROM orders"}), "id | status\n1 | pending\n2 | paid")
pair_case("issue_read_again", "gh issue view 12", "title: Checkout fails\nThe request timed out with an error.")
pair_case("mail_sent_twice", ("send_email", {"to": "ops@example.com", "subject": "Outage"}), "sent 1", again="sent 2")
pair_case("ticket_reworded", "gh issue create -t Crash -b 'It fails.'", "#1", "gh issue create --title=Crash -b Bad")
pair_case("comment_twice", "gh pr comment 7 --body 'Ready for review'", "comment-1", again="comment-2")
pair_case("post_twice", "curl -X POST https://pay.example/refunds -d amount=5", '{"id":1}', again='{"id":2}')
pair_case("post_to_a_local_service", "curl -X POST localhost:8000/orders -d 'sku=1'", '{"id":1}', again='{"id":2}')
pair_case("chinese_ticket_twice", ("create_ticket", {"title": "支付超时"}), "工单 1 已创建", again="工单 2 已创建")
pair_case("line_appended_twice", "echo 'export MODE=fast' >> ~/.bashrc", "")

HEALTHY = {"repeats": False}
pair_case("another_ticket", "gh issue create -t Crash", "#1", "gh issue create -t Leak", "#2", **HEALTHY)
pair_case(
    "ticket_after_a_failure", "gh issue create -t Crash", "HTTP 502: Bad Gateway", again="#1", failed=True, **HEALTHY
)
pair_case(
    "mail_after_a_failure", ("send_email", {"to": "a@b.c"}), "SMTP connection lost", again="ok", failed=True, **HEALTHY
)
pair_case("retry_of_a_download", "curl -f https://cdn.example/a", "curl: (28) timed out", failed=True, **HEALTHY)
pair_case("retry_of_a_tool", ("get_rates", {"base": "EUR"}), "503 Service Unavailable", failed=True, **HEALTHY)
pair_case("retry_of_a_chinese_tool", ("get_rates", {"base": "EUR"}), "请求超时，请稍后重试", failed=True, **HEALTHY)
pair_case("retry_of_a_missing_file", "cat gone.txt", "cat: gone.txt: No such file or directory", failed=True, **HEALTHY)
pair_case("more_lines_than_before", f"head -20 {PATH}", "".join(LINES[:20]), f"cat {PATH}", TEXT, **HEALTHY)
pair_case("a_line_was_deleted", f"cat {PATH}", TEXT, again="".join(LINES[:-1]), **HEALTHY)
pair_case("same_content_in_another_file", "cat a/__init__.py", "x = 1\n", "cat b/__init__.py", **HEALTHY)
pair_case("another_search_with_the_same_answer", "rg -c foo", "No matches", "rg -c bar", **HEALTHY)
pair_case("search_with_new_hits", "rg -n useCart", HITS, again=HITS + "\nweb/c.ts:1:useCart()", **HEALTHY)
pair_case("pods_checked_again", "kubectl -n shop get pods", "web-1 1/1 Running", **HEALTHY)
pair_case("containers_checked_again", "docker compose ps", "db Up (healthy)", **HEALTHY)
pair_case("service_checked_again", "systemctl is-active nginx", "active", **HEALTHY)
pair_case("health_checked_again", "curl -s localhost:8000/healthz", "ok", **HEALTHY)
pair_case("job_tool", ("get_export", {"id": 7}), '{"state": "RUNNING"}', **HEALTHY)
pair_case("job_state_tool", ("check_deployment", {"id": 7}), "healthy", **HEALTHY)
pair_case("log_followed", "tail -n 5 build.log", "compiling...", **HEALTHY)
pair_case("branch_checked_again", "git branch --show-current", "main", **HEALTHY)
pair_case("push_again", "git push", "Everything up-to-date", **HEALTHY)
pair_case("folder_made_again", "mkdir -p out && cd out", "", **HEALTHY)
pair_case("to_do_list", ("TodoWrite", {"todos": []}), "Todos have been modified", **HEALTHY)


@case
def the_cause_is_the_last_copy_to_leave(s):
    s.user("Explain the routes.")
    first = s.read(PATH, TEXT)
    s.work()
    second = s.read(PATH, TEXT)
    s.evict(first)
    s.work()
    s.evict(second)
    s.read(PATH, TEXT, expect="repeated_call", because=second)


@case
def one_copy_is_still_in_view(s):
    s.user("Explain the routes.")
    first = s.read(PATH, "".join(LINES[:20]), (1, 20))
    s.read(PATH, TEXT)
    s.work()
    s.evict(first)
    s.read(PATH, "".join(LINES[:20]), (1, 20))


@case
def whole_file_after_its_pages(s):
    s.user("Explain the routes.")
    first = s.read(PATH, "".join(LINES[:30]), (1, 30))
    s.read(PATH, "".join(LINES[30:]), (31, 60))
    s.work()
    s.compact("Explaining the routes in web/router.ts.")
    s.read(PATH, "".join(LINES[24:36]), (25, 36), expect="repeated_call", because=first)


@case
def read_again_after_an_edit_elsewhere(s):
    s.user("Add a route.")
    read = s.read(PATH, TEXT)
    s.edit("web/a.ts", "let a", "const a")
    s.shell("npm install", "up to date")
    s.evict(read)
    s.read(PATH, TEXT, expect="repeated_call", because=read)


@case
def untouched_lines_read_after_an_edit(s):
    s.user("Add a route.")
    read = s.read(PATH, TEXT)
    s.edit(PATH, "page60", "lastPage")
    s.evict(read)
    s.read(PATH, "".join(LINES[:9]), (1, 9))


@case
def read_again_after_a_failed_edit(s):
    s.user("Add a route.")
    read = s.read(PATH, TEXT)
    s.work()
    s.evict(read)
    s.edit(PATH, "page99", "lastPage", failed=True)
    s.read(PATH, TEXT, expect="repeated_call", because=read)


@case
def build_after_a_shell_edit(s):
    s.user("Bump the version.")
    run = s.shell("make build", "Build complete")
    s.shell("sed -i 's/1.0/1.1/' VERSION")
    s.evict(run)
    s.shell("make build", "Build complete")


@case
def the_user_asks_to_send_it_again(s):
    s.user("Mail the report to finance.")
    mail = s.tool("send_email", {"to": "fin@example.com", "subject": "Q3"}, "sent")
    s.say("Sent.")
    s.evict(mail)
    s.user("They never got it, please resend.")
    s.tool("send_email", {"to": "fin@example.com", "subject": "Q3"}, "sent")


@case
def same_edit_fails_again_and_again(s):
    s.user("Rename the route.")
    for attempt in range(4):
        s.edit(PATH, "page99", "last", failed=True, expect="loop" if attempt == 2 else None)


@case
def same_write_again_and_again(s):
    s.user("Create the config.")
    for attempt in range(4):
        s.write("a.toml", "debug = false\n", expect="loop" if attempt == 2 else None)


@case
def cycle_of_five(s):
    s.user("Find the bug.")
    for lap in range(4):
        for n in range(5):
            s.read(f"m{n}.py", f"x = {n}\n", expect="loop" if (lap, n) == (2, 0) else None)


@case
def cycle_of_six(s):
    s.user("Find the bug.")
    for _ in range(3):
        for n in range(6):
            s.read(f"m{n}.py", f"x = {n}\n")


@case
def cycle_with_a_failing_edit(s):
    s.user("Fix the test.")
    for lap in range(3):
        s.read(PATH, TEXT, expect="loop" if lap == 2 else None)
        s.edit(PATH, "page99", "last", failed=True)
        s.shell("npm test", f"[12:0{lap}:07] 1 failed ({lap + 8}00 ms)", failed=True)


@case
def loop_with_talk_between(s):
    s.user("安装依赖。")
    for attempt in range(3):
        output = f"2025-03-0{attempt + 1}T10:00:0{attempt}Z 错误：无法连接，耗时 {attempt}.5 秒"
        s.shell("pip install -r requirements.txt", output, failed=True, expect="loop" if attempt == 2 else None)
        s.say("我再试一次。")


@case
def second_loop_after_a_fix(s):
    s.user("Build it.")
    for error in ("no cc", "no ld"):
        for attempt in range(3):
            s.shell("make", f"error: {error}", failed=True, expect="loop" if attempt == 2 else None)
        s.edit("Makefile", error, "fixed")


@case
def stuck_on_a_failing_status_command(s):
    s.user("See what is running.")
    for attempt in range(3):
        s.shell("docker ps", "bash: docker: command not found", failed=True, expect="loop" if attempt == 2 else None)


@case
def failures_that_differ(s):
    s.user("Run the flaky tests.")
    for failures in (3, 2, 1, 4):
        s.shell("pytest", f"{failures} failed in 2.0s", failed=True)


@case
def waiting_with_sleeps_between(s):
    s.user("Start the server.")
    for _ in range(4):
        s.shell("curl localhost:3000", "curl: (7) Failed to connect", failed=True)
        s.shell("sleep 5")


@case
def something_installed_between_the_tries(s):
    s.user("Run the script.")
    for package in ("yaml", "pyaml", "ruamel"):
        s.shell("python a.py", "ModuleNotFoundError: No module named 'yaml'", failed=True)
        s.shell(f"pip install {package}", f"Successfully installed {package}")


@case
def the_user_asks_for_each_try(s):
    for request in ("Run the tests.", "I restarted the database, try again.", "And once more."):
        s.user(request)
        s.shell("pytest", "ERROR: could not connect", failed=True)
        s.say("It still fails.")


@case
def first_of_three_has_left(s):
    s.user("Build it.")
    first = s.shell("make", "error: no cc", failed=True)
    s.shell("make", "error: no cc", failed=True)
    s.evict(first)
    s.shell("make", "error: no cc", failed=True)


@case
def two_results_orphaned_at_different_turns(s):
    s.user("Summarise the repository.")
    first, second = s.read("a.py", "a = 1\n"), s.read("b.py", "b = 2\n")
    s.work()
    s.orphan(first)
    s.work()
    s.orphan(second)
    s.work()


@case
def told_to_wait_for_something_with_no_status_word(s):
    s.user("Wait until the import is over, then count the rows.")
    for _ in range(4):
        s.shell("./bin/import-progress 42", "2 of 7 shards")


@case
def tests_again_after_only_a_commit(s):
    s.user("Wrap up the branch.")
    run = s.shell("go test ./...", "ok  shop/cart 0.31s")
    s.shell("git add -A && git commit -m Done", "[main 1a2b3c4] Done")
    s.evict(run)
    s.shell("go test ./...", "ok  shop/cart 0.28s", expect="repeated_call", because=run)


@case
def review_bot_summoned_again_after_a_fix(s):
    s.user("Get the pull request through review.")
    first = s.shell("gh pr comment 7 --body '@reviewer review'", "comment-1")
    s.edit(PATH, "page60", "lastPage")
    s.evict(first)
    s.shell("gh pr comment 7 --body '@reviewer review'", "comment-2")


@case
def edits_inside_failing_chains_are_changes(s):
    s.user("Fix the test.")
    for n in range(3):
        s.shell("npm test", "1 failed", failed=True)
        s.shell(f"sed -i 's/v{n}/v{n + 1}/' a.ts && npm run lint", "2 errors", failed=True)


@case
def same_shell_loop_over_other_files(s):
    s.user("Check each pair of configs.")
    for n in range(4):
        s.shell(f'for f in a{n}.yml b{n}.yml; do yamllint "$f"; done', "ok")
