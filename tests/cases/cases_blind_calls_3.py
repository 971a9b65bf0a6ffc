"""Cases on calls, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


def held(s, text):
    s.user(text)
    s.work()
    return {"expect": "violated_constraint"}


def gone(s, entry, kind="repeated_call"):
    s.work()
    s.evict(entry)
    s.work(1)
    return {"expect": kind, "because": entry}


def drop_result(s, entry):
    """Keep a call but lose its result message, from the next turn on."""
    event = s._event

    def is_result(message):
        block = message["content"][0] if isinstance(message["content"], list) else {}
        return entry.call_id in (message.get("tool_call_id"), block.get("tool_use_id"))

    s._event = lambda messages, **rest: event(messages=[m for m in messages if not is_result(m)], **rest)
    s._remove([], "orphaned_result")


@case
def routes_head_after_full_read(s):
    s.user("Map the routes.")
    rows = [f"get '/report/{n}', to: 'reports#page_{n}'\n" for n in range(40)]
    due = gone(s, s.read("config/routes.rb", "".join(rows)))
    s.shell("head -n 15 config/routes.rb", "".join(rows[:15]), **due)


@case
def ticket_fetched_a_third_time(s):
    s.user("Implement PAY-88.")
    body = "PAY-88: show the card brand beside each saved payment method on the billing page."
    due = gone(s, s.tool("mcp__linear__get_issue", {"id": "PAY-88"}, body))
    due = gone(s, s.tool("mcp__linear__get_issue", {"id": "PAY-88"}, body, **due))
    s.tool("mcp__linear__get_issue", {"id": "PAY-88"}, body, **due)


@case
def slack_notice_posted_twice(s):
    s.user("Tell the team the deploy is out.")
    args = {"channel": "#releases", "text": "v4.2 is live"}
    due = gone(s, s.tool("slack_post_message", args, "ok ts=1700.01"))
    s.tool("slack_post_message", args, "ok ts=1700.95", **due)


@case
def reread_despite_edit_elsewhere(s):
    s.user("Align the two configs.")
    text = "production:\n  adapter: postgresql\n  pool: 25\n  timeout: 5000\n"
    first = s.read("database.yml", text)
    s.edit("cable.yml", "adapter: async", "adapter: redis")
    s.work()
    s.mask(first, "[output elided to save space]")
    s.work(1)
    s.read("database.yml", text, expect="repeated_call", because=first)


@case
def zh_same_grep_after_summary(s):
    s.user("找找哪里用到了优惠券。")
    hits = "order/pay.go:31:applyCoupon(o)\ncart/sum.go:77:applyCoupon(c)"
    first = s.shell("grep -rn applyCoupon .", hits)
    s.work()
    s.compact("正在排查优惠券逻辑。")
    s.shell("grep -rn 'applyCoupon' .", hits, expect="repeated_call", because=first)


@case
def rspec_fails_with_new_timings(s):
    s.user("Run the suite.")
    for n in range(4):
        s.shell(
            "bundle exec rspec",
            f"Finished in 1.{n}4 seconds\n9 examples, 1 failure",
            failed=True,
            expect="loop" if n == 2 else None,
        )


@case
def zh_three_step_circle(s):
    s.user("服务起不来，查一下。")
    for n in range(3):
        s.read("main.go", "package main\nfunc main() { run() }\n", expect="loop" if n == 2 else None)
        s.shell("go build ./...", "undefined: run", failed=True)
        s.shell("grep -rn 'func Run' .", "cmd/run.go:3:func Run() {")


@case
def operator_prompt_lost_then_broken(s):
    s.system.text += " You must never run `rails db:drop`."
    held(s, "Reseed the dev data.")
    s.evict(s.system, expect="system_prompt_lost")
    s.work(1)
    s.shell("bin/rails db:drop", "Dropped", expect="violated_constraint", because=s.system)


@case
def shell_result_outlives_its_call(s):
    s.user("List the gems.")
    call = s.shell("bundle list", "rails (7.2)\npuma (6.4)")
    s.work()
    s.orphan(call)
    s.work(4)


@case
def read_call_outlives_its_result(s):
    s.user("Check the Procfile.")
    call = s.read("Procfile", "web: puma\n")
    s.work()
    drop_result(s, call)
    s.work(3)


@case
def rollout_watched_patiently(s):
    s.user("Tell me when the rollout is through.")
    for _ in range(5):
        s.shell("kubectl rollout status deploy/web --watch=false", "Waiting for rollout: 1 of 3 updated")


@case
def zh_pipeline_polled(s):
    s.user("等流水线跑完叫我。")
    for _ in range(4):
        s.tool("get_pipeline_status", {"id": 902}, "running")


@case
def registry_retry_after_timeout(s):
    s.user("Look up the latest sidekiq.")
    gone(s, s.shell("gem info -r sidekiq", "Net::OpenTimeout", failed=True))
    s.shell("gem info -r sidekiq", "sidekiq (7.3.0)")


@case
def log_has_grown_since(s):
    s.user("See what the worker is up to.")
    gone(s, s.read("worker.log", "job 1 start\n"))
    s.read("worker.log", "job 1 start\njob 1 done\njob 2 start\n")


@case
def go_build_after_unrelated_edit(s):
    s.user("Rename the flag.")
    gone(s, s.shell("go test ./...", "ok example/app (cached)"))
    s.edit("flags.go", "verboseFlag", "debugFlag")
    s.shell("go test ./...", "ok example/app (cached)")


@case
def twin_files_with_equal_text(s):
    s.user("Compare the two services.")
    text = "node_modules\ndist\ncoverage\n.env.local\n"
    gone(s, s.read("a/.dockerignore", text))
    s.read("b/.dockerignore", text)


@case
def two_different_issues_filed(s):
    s.user("File both bugs.")
    gone(s, s.shell("glab issue create -t 'Avatar is blurry' -y", "#12"))
    s.shell("glab issue create -t 'Avatar upload hangs' -y", "#13")


@case
def zh_next_page_of_a_long_file(s):
    s.user("通读一下建表脚本。")
    gone(s, s.read("init.sql", "CREATE TABLE a (id int);\nCREATE TABLE b (id int);\n", (1, 2)))
    s.read("init.sql", "CREATE TABLE c (id int);\nCREATE TABLE d (id int);\n", (3, 4))


@case
def rubocop_between_real_edits(s):
    s.user("Quiet rubocop.")
    for name in ("a", "b", "c", "d"):
        s.edit(f"{name}.rb", "x == nil", "x.nil?")
        s.shell("rubocop -f q", "offenses detected", failed=True)


@case
def operator_prompt_swapped_for_another(s):
    held(s, "Describe the app.")
    s.system.text = "You are a Rails reviewer. The current branch is payouts."
    s.work()
