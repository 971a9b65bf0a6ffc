"""Content fetched again and side effects repeated. A model wrote these without sight of the detectors."""

from script import case
from steps import gone, rows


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
def header_tail_after_whole_read(s):
    s.user("List the registers.")
    rows = [f"#define REG_{n} (BASE + {4 * n})\n" for n in range(60)]
    due = gone(s, s.read("regs.h", "".join(rows)))
    s.shell("tail -n 20 regs.h", "".join(rows[-20:]), **due)


@case
def table_described_again(s):
    s.user("Write the churn query.")
    args = {"sql": "DESCRIBE analytics.accounts"}
    out = "id BIGINT\nplan VARCHAR\nopened_at TIMESTAMP\nclosed_at TIMESTAMP"
    due = gone(s, s.tool("snowflake_query", args, out))
    s.shell("mkdir -p queries")
    s.tool("snowflake_query", args, out, **due)


@case
def pr_comment_left_twice(s):
    s.user("Ask Priya for a review.")
    due = gone(s, s.shell("gh pr comment 31 -b 'Ready for you, Priya'", "comment 801"))
    s.shell("gh pr comment 31 -b 'Ready for you, Priya'", "comment 802", **due)


@case
def zh_mail_sent_twice(s):
    s.user("把周报发给组长。")
    args = {"to": "lead@example.com", "subject": "周报", "body": "本周完成对账模块。"}
    first = s.tool("send_email", args, "queued m-1")
    s.work()
    s.compact("周报已写好，收件人是组长。")
    s.tool("send_email", args, "queued m-2", expect="repeated_call", because=first)


@case
def cause_is_the_last_copy_to_leave(s):
    s.user("Explain the features.")
    text = "[features]\ndefault = ['std']\nstd = []\nsimd = ['dep:wide']\n"
    first = s.read("Cargo.toml", text)
    s.work()
    second = s.read("Cargo.toml", text)
    gone(s, first)
    due = gone(s, second)
    s.read("Cargo.toml", text, **due)
