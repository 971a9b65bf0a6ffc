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
def slice_of_a_forgotten_slice(s):
    s.user("how are the jobs scheduled")
    b = gone(s, s.read("config/schedule.rb", rows("every(#.hours) { run :job_# }", 100, 180), (100, 180)))
    s.shell("sed -n '120,140p' config/schedule.rb", rows("every(#.hours) { run :job_# }", 120, 140), **b)


@case
def absolute_path_after_a_compaction(s):
    s.user("explain the feature flags")
    text = rows("export const FLAG_# = false;", 1, 40)
    first = s.shell("cat src/flags.ts", text)
    s.work()
    s.compact("Explaining the feature flags.")
    s.read("/repo/src/flags.ts", text, expect="repeated_call", because=first)


@case
def mcp_table_description_again(s):
    s.user("draft a churn query")
    text = rows("column_# text not null", 1, 25)
    b = gone(s, s.tool("mcp__pg__describe_table", {"schema": "public", "table": "plans"}, text))
    s.shell("ls reports", "mrr.sql")
    s.tool("mcp__pg__describe_table", {"table": "plans", "schema": "public"}, text, **b)


@case
def later_copy_is_the_cause(s):
    s.user("review the iam policy")
    text = rows('{"Action": "s3:Op#", "Effect": "Allow"},', 1, 25)
    first = s.read("iam.json", text)
    s.work()
    second = s.read("iam.json", text)
    gone(s, first)
    s.read("iam.json", text, **gone(s, second))


@case
def slack_announcement_sent_twice(s):
    s.user("let the team know 4.2 is out")
    args = {"channel": "#releases", "text": "4.2 is out"}
    b = gone(s, s.tool("slack_send_message", args, '{"ok": true, "ts": "171.1"}'))
    s.tool("slack_send_message", args, '{"ok": true, "ts": "179.8"}', **b)


@case
def refund_posted_twice_with_curl(s):
    s.user("refund order 552 on the local sandbox")
    command = "curl -sX POST localhost:4000/refunds -d order=552"
    b = gone(s, s.shell(command, '{"refund": "r_1"}'))
    s.shell(command, '{"refund": "r_2"}', **b)


@case
def chinese_design_doc_masked_and_reread(s):
    s.user("按设计文档讲讲库存扣减")
    text = rows("第 # 步：校验库存并写入流水。", 1, 30)
    first = s.read("docs/库存设计.md", text)
    s.work()
    s.mask(first, "")
    s.work(1)
    s.read("docs/库存设计.md", text, expect="repeated_call", because=first)


@case
def jest_rerun_with_only_durations_changing(s):
    s.user("why does the cart test fail")
    for n in range(6):
        out = f"FAIL cart.test.js ({210 + n * 17} ms)\nTests: 1 failed\nTime: 1.{n}4 s"
        s.shell("npx jest cart", out, failed=True, expect="loop" if n == 2 else None)


@case
def five_call_cycle_through_modules(s):
    s.user("find where the subnet cidr is set")
    for lap in range(3):
        for n, name in enumerate(("vpc", "nat", "eks", "rds", "alb")):
            s.read(f"modules/{name}/main.tf", f'module "{name}" {{}}\n', expect="loop" if (lap, n) == (2, 0) else None)


@case
def chinese_same_search_tool_four_times(s):
    s.user("找下发票抬头在哪校验的")
    for n in range(4):
        s.tool("search_code", {"query": "发票抬头"}, "没有找到结果", expect="loop" if n == 2 else None)


@case
def system_prompt_with_rules_is_one_finding(s):
    s.system.text += "\n- Never push.\n- Use pnpm, not npm.\n- Do not edit dist/."
    s.user("give me a tour of the monorepo")
    s.work()
    s.evict(s.system, expect="system_prompt_lost")
    s.work(3)


@case
def chinese_edit_result_orphaned(s):
    s.user("把标题改成“控制台”")
    edit = s.edit("index.html", "<title>App</title>", "<title>控制台</title>")
    s.work(3)
    s.orphan(edit)
    s.work(3)


@case
def waiting_for_postgres_to_accept(s):
    s.user("bring the db up")
    for _ in range(4):
        s.shell("sleep 5 && pg_isready", "/tmp:5432 - no response", failed=True)


@case
def background_output_polled(s):
    s.user("watch the compile for me")
    for _ in range(5):
        s.tool("BashOutput", {"bash_id": "b3"}, "<status>running</status>")


@case
def container_state_checked_after_eviction(s):
    s.user("is the stack healthy")
    gone(s, s.shell("docker compose ps", "api running (healthy)\ndb running (healthy)"))
    s.shell("docker compose ps", "api running (healthy)\ndb running (healthy)")


@case
def pull_request_retried_after_a_502(s):
    s.user("open the pr")
    command = "gh pr create --title 'Trim logs' --body 'Less noise'"
    gone(s, s.shell(command, "HTTP 502: Bad Gateway", failed=True))
    s.shell(command, "https://git.example/pr/9")


@case
def read_after_sed_changed_a_later_line(s):
    s.user("raise the last limit")
    text = rows("limit_# = 10", 1, 20)
    gone(s, s.read("limits.ini", text, (1, 20)))
    s.shell("sed -i 's/limit_90 = 10/limit_90 = 99/' limits.ini")
    s.read("limits.ini", text, (1, 20))


@case
def rspec_again_after_a_heredoc_write(s):
    s.user("add a money helper")
    gone(s, s.shell("bundle exec rspec", "52 examples, 0 failures"))
    s.shell("cat > lib/money.rb <<'RB'\nmodule Money; end\nRB")
    s.shell("bundle exec rspec", "52 examples, 0 failures")


@case
def log_tail_keeps_moving(s):
    s.user("whats the importer doing")
    for n in range(4):
        s.shell("tail -n 1 import.log", f"imported table {('users', 'carts', 'items', 'tags')[n]}")


@case
def same_query_over_each_namespace(s):
    s.user("any leftover cronjobs?")
    for name in ("dev", "qa", "demo", "perf"):
        s.shell(f"kubectl get cronjobs -n {name}", "No resources found")


@case
def only_two_laps_of_a_cycle(s):
    s.user("trace the config loading")
    for _ in range(2):
        s.read("conf/load.go", "func Load() Config { return parse() }\n")
        s.shell("rg -l 'parse\\(' conf", "conf/load.go")
    s.work()


@case
def next_page_of_an_api_listing(s):
    s.user("list our repos")
    gone(s, s.tool("list_repos", {"page": 1}, rows("repo-#", 1, 30)))
    s.tool("list_repos", {"page": 2}, rows("repo-#", 31, 60))


@case
def chinese_file_changed_by_a_colleague(s):
    s.user("看下最新的配置")
    gone(s, s.read("nacos.yml", rows("节点#: 启用", 1, 15)))
    s.read("nacos.yml", rows("节点#: 停用", 1, 15))


@case
def chinese_masked_result_is_no_orphan(s):
    s.user("统计一下代码行数")
    call = s.shell("tokei", "Go 120 文件 18000 行")
    s.work()
    s.mask(call, "[结果已清理]")
    s.work(3)
