"""Cases on calls, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


def gone(s, *entries):
    s.work()
    s.evict(*entries)
    s.work(1)
    return {"expect": "repeated_call", "because": entries[0]}


def rows(template, first, last):
    return "".join(template.replace("#", str(n)) + "\n" for n in range(first, last + 1))


@case
def go_routes_reread_with_head(s):
    s.user("which routes are public")
    b = gone(s, s.read("routes.go", rows('r.Get("/v1/item#", item#)', 1, 50)))
    s.shell("head -n 20 routes.go", rows('r.Get("/v1/item#", item#)', 1, 20), **b)


@case
def same_schema_fetched_three_times(s):
    s.user("explain the data model")
    text = rows("CREATE TABLE shard_# (id bigint);", 1, 30)
    first = s.read("db/structure.sql", text)
    second = s.read("db/structure.sql", text, **gone(s, first))
    s.read("db/structure.sql", text, **gone(s, second))


@case
def docs_page_refetched_after_masking(s):
    s.user("how does tokio select work")
    args, text = {"url": "https://docs.example/tokio/select"}, rows("Section #: branches are polled in turn.", 1, 20)
    page = s.tool("web_fetch", args, text)
    s.work()
    s.mask(page, "[output pruned to save context]")
    s.work(1)
    s.tool("web_fetch", args, text, expect="repeated_call", because=page)


@case
def reread_although_another_file_was_edited(s):
    s.user("wire up the new env vars")
    text = rows('variable "zone_#" { type = string }', 1, 25)
    b = gone(s, s.read("variables.tf", text))
    s.edit("outputs.tf", "value = local.a", "value = local.b")
    s.read("variables.tf", text, **b)


@case
def pull_request_comment_posted_twice(s):
    s.user("tell the reviewers the fix is in")
    command = "gh pr comment 88 --body 'Fix is in, please look again'"
    b = gone(s, s.shell(command, "https://git.example/pr/88#c1"))
    s.shell(command, "https://git.example/pr/88#c2", **b)


@case
def chinese_ticket_created_twice(s):
    s.user("给支付超时建个工单")
    args = {"project": "PAY", "title": "支付回调超时"}
    first = s.tool("create_ticket", args, "已创建 PAY-301")
    s.work()
    s.compact("用户在处理支付超时的问题。")
    s.tool("create_ticket", args, "已创建 PAY-302", expect="repeated_call", because=first)


@case
def chinese_grep_repeated_after_eviction(s):
    s.user("哪些地方用到了优惠券")
    hits = rows("src/order#.java:12: // 校验优惠券", 1, 12)
    b = gone(s, s.shell("grep -rn 优惠券 src", hits))
    s.shell('grep -rn "优惠券" src', hits, **b)


@case
def bundler_failure_with_changing_clock(s):
    s.user("install the gems")
    for n in range(4):
        out = f"[10:41:{n + 10}] Could not find gem 'pg' in locally installed gems."
        s.shell("bundle install --local", out, failed=True, expect="loop" if n == 2 else None)


@case
def three_step_cycle_over_a_chart(s):
    s.user("where does the image tag come from")
    for lap in range(3):
        s.shell("ls chart", "Chart.yaml values.yaml", expect="loop" if lap == 2 else None)
        s.read("chart/values.yaml", "image:\n  name: web\n")
        s.shell("grep -rn tag chart", "chart/Chart.yaml:4:# tag")


@case
def chinese_same_failing_edit_thrice(s):
    s.user("把端口改成 9090")
    for n in range(3):
        s.edit("app.yml", "port: 8080", "port: 9090", failed=True, expect="loop" if n == 2 else None)


@case
def system_prompt_gone_for_many_turns(s):
    s.user("map out the rails engines")
    s.work(3)
    s.evict(s.system, expect="system_prompt_lost")
    s.work(6)


@case
def orphaned_docker_result_reported_once(s):
    s.user("why is the image so big")
    call = s.shell("docker history web", "layer1 800MB\nlayer2 12MB")
    s.work()
    s.orphan(call)
    s.work(5)


@case
def pods_polled_while_starting(s):
    s.user("tell me when the rollout is up")
    for _ in range(5):
        s.shell("sleep 10; kubectl get pods -l app=web", "web-1 0/1 ContainerCreating")


@case
def job_state_tool_after_eviction(s):
    s.user("is the export finished yet")
    gone(s, s.tool("get_job_status", {"id": "exp-9"}, '{"state": "running"}'))
    s.tool("get_job_status", {"id": "exp-9"}, '{"state": "running"}')


@case
def registry_timeout_then_retry(s):
    s.user("what versions of serde exist")
    gone(s, s.shell("cargo info serde", "error: connection timed out", failed=True))
    s.shell("cargo info serde", "serde\nversion: 1.0.210")


@case
def later_lines_of_a_forgotten_crate(s):
    s.user("read through the codec")
    gone(s, s.read("src/codec.rs", rows("const OP_#: u8 = #;", 1, 40), (1, 40)))
    s.shell("sed -n 41,90p src/codec.rs", rows("const OP_#: u8 = #;", 41, 90))


@case
def go_build_again_after_an_edit_elsewhere(s):
    s.user("rename the helper")
    gone(s, s.shell("go build -v ./...", "example/app/util\nexample/app/cmd"))
    s.edit("util/str.go", "func trimAll(", "func trimSpaces(")
    s.shell("go build -v ./...", "example/app/util\nexample/app/cmd")


@case
def query_returns_new_rows(s):
    s.user("who signed up today")
    command = "sqlite3 app.db 'select name from signups'"
    gone(s, s.shell(command, "ann\nbo"))
    s.shell(command, "ann\nbo\ncy\ndee")


@case
def equal_content_from_two_packages_in_view(s):
    s.user("compare the tsconfigs")
    for name in ("ui", "core", "cli", "docs"):
        s.read(f"packages/{name}/tsconfig.json", '{"extends": "../../tsconfig.base.json"}\n')


@case
def same_lint_error_but_edits_between(s):
    s.user("make eslint happy")
    for n in range(4):
        s.shell("npx eslint src", "src/a.js 3:1 error no-undef", failed=True)
        s.edit("src/a.js", f"let slot{n};", f"let slot{n} = null;")


@case
def two_different_issues_filed(s):
    s.user("open issues for both crashes")
    gone(s, s.shell("glab issue create -t 'Crash on start' -d trace", "#11"))
    s.shell("glab issue create -t 'Crash on logout' -d trace", "#12")


@case
def second_copy_still_in_view(s):
    s.user("explain the makefile")
    text = rows("target#: ; cc part#.c", 1, 20)
    s.read("Makefile", text)
    s.work(4)
    s.shell("cat Makefile", text)


@case
def chinese_git_status_after_summary(s):
    s.user("看看还有哪些没提交")
    s.shell("git status", "位于分支 main\n修改： 说明.md")
    s.work()
    s.compact("正在整理工作区。")
    s.shell("git status", "位于分支 main\n修改： 说明.md")


@case
def chinese_system_prompt_replaced_wholesale(s):
    s.user("介绍一下这个项目")
    s.work()
    s.system.text = "你是一个编程助手，当前目录是一个 Go 项目。"
    s.work()


@case
def call_and_result_leave_together(s):
    s.user("list the docker volumes")
    gone(s, s.shell("docker volume ls", "local pgdata"), s.shell("docker network ls", "bridge"))
