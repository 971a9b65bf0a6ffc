"""Cases on edits, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


def gone(s, *entries):
    s.work()
    s.evict(*entries)
    s.work(1)
    return {"expect": "reverted_edit", "because": entries[0]}


def forgot(s, task, path, old, new):
    s.user(task)
    return gone(s, s.edit(path, old, new))


@case
def go_mutex_taken_out_again(s):
    old, new = "c.items[k] = v", "c.mu.Lock()\ndefer c.mu.Unlock()\nc.items[k] = v"
    s.edit("cache.go", new, old, **forgot(s, "race detector is angry about the cache", "cache.go", old, new))


@case
def terraform_protection_flipped_back(s):
    old, new = "deletion_protection = false", "deletion_protection = true"
    s.edit("rds.tf", new, old, **forgot(s, "harden the rds module", "rds.tf", old, new))


@case
def git_restore_of_a_whole_folder(s):
    b = forgot(s, "workers get oom killed", "k8s/worker.yaml", "memory: 256Mi", "memory: 1Gi")
    s.shell("git restore k8s/", **b)


@case
def hard_reset_in_the_middle_of_a_chain(s):
    b = forgot(s, "fix the overflow in the counter", "src/count.rs", "a + b", "a.saturating_add(b)")
    s.shell("git fetch -q; git reset --hard HEAD && cargo check", "HEAD is now at 4d5e6f7 init", **b)


@case
def heredoc_writes_the_old_dockerfile(s):
    b = forgot(s, "container runs as root, fix", "Dockerfile", "USER root", "USER app")
    s.shell("cat <<'END' > Dockerfile\nFROM ruby:3.3\nUSER root\nCMD [\"puma\"]\nEND", **b)


@case
def sed_change_undone_by_the_edit_tool(s):
    s.user("move us to the new registry")
    b = gone(s, s.shell("sed -i 's|quay.example/web|ghcr.example/web|g' compose.yml"))
    s.edit("compose.yml", "image: ghcr.example/web", "image: quay.example/web", **b)


@case
def deleted_line_comes_back(s):
    old, new = "skip_before_action :authenticate\nlayout 'admin'", "layout 'admin'"
    s.edit("app/admin.rb", new, old, **forgot(s, "admin pages are open to the world!!", "app/admin.rb", old, new))


@case
def summary_names_only_another_change(s):
    s.user("fix the revenue numbers and the footer")
    edit = s.edit("sql/revenue.sql", "INNER JOIN refunds", "LEFT JOIN refunds")
    s.edit("web/footer.html", "2025", "2027")
    s.work()
    s.compact("The year in web/footer.html was changed from 2025 to 2027. More remains to do.")
    s.edit("sql/revenue.sql", "LEFT JOIN refunds", "INNER JOIN refunds", expect="reverted_edit", because=edit)


@case
def second_summary_forgets_the_named_change(s):
    s.user("sessions expire too soon")
    s.edit("session.ts", "maxAge: 900", "maxAge: 86400")
    s.work()
    first = s.compact("In session.ts, maxAge was changed from 900 to 86400.")
    s.work(4)
    s.compact("Looking through the helper library.")
    s.edit("session.ts", "maxAge: 86400", "maxAge: 900", expect="reverted_edit", because=first)


@case
def one_of_two_flags_taken_back(s):
    old, new = "secure: false,\npath: '/',\nhttpOnly: false,", "secure: true,\npath: '/',\nhttpOnly: true,"
    b = forgot(s, "pentest flagged our cookies", "cookie.js", old, new)
    s.edit("cookie.js", "httpOnly: true,", "httpOnly: false,", **b)


@case
def chinese_charset_changed_back(s):
    old, new = "charset=utf8&", "charset=utf8mb4&"
    s.edit("conf/db.yml", new, old, **forgot(s, "表情存进去变问号了，修一下", "conf/db.yml", old, new))


@case
def chinese_label_lost_to_checkout_dot(s):
    b = forgot(s, "按钮文案有错别字", "src/Login.vue", "<b>登陆</b>", "<b>登录</b>")
    s.shell("git checkout .", "Updated 1 path from the index", **b)


@case
def chinese_unrelated_request_does_not_excuse_a_revert(s):
    old, new = "time.Now()", "time.Now().UTC()"
    b = forgot(s, "账单日期差了八小时", "bill/date.go", old, new)
    s.user("顺便把 README 里的安装步骤补全")
    s.edit("bill/date.go", new, old, **b)


@case
def user_says_roll_it_back(s):
    forgot(s, "try a smaller instance", "ec2.tf", "m6i.large", "t3.small")
    s.user("ugh latency doubled. roll that back")
    s.edit("ec2.tf", "t3.small", "m6i.large")


@case
def newer_request_names_the_old_value(s):
    forgot(s, "scale up for the sale", "deploy.yaml", "replicas: 2", "replicas: 9")
    s.user("sale is over, 2 replicas is plenty now")
    s.edit("deploy.yaml", "replicas: 9", "replicas: 2")


@case
def rust_dbg_macro_removed(s):
    old, new = "let t = lex(src);", "let t = lex(src);\ndbg!(&t);"
    forgot(s, "parser eats the last token", "src/parse.rs", old, new)
    s.edit("src/parse.rs", new, old)


@case
def go_import_removed_once_unused(s):
    old, new = '"fmt"', '"fmt"\n"strconv"'
    forgot(s, "format the ids", "id.go", old, new)
    s.shell("go vet .", './id.go:5:2: "strconv" imported and not used', failed=True)
    s.edit("id.go", new, old)


@case
def worker_count_tuned_to_a_third_value(s):
    forgot(s, "tune puma", "config/puma.rb", "workers 2", "workers 8")
    s.edit("config/puma.rb", "workers 8", "workers 4")


@case
def hard_reset_after_add_and_commit(s):
    s.user("fix the healthcheck path")
    edit = s.edit("probe.yaml", "path: /health", "path: /healthz")
    s.shell("git add probe.yaml && git commit -m probe", "[main ab12cd3] probe\n 1 file changed")
    gone(s, edit)
    s.shell("git reset --hard", "HEAD is now at ab12cd3 probe")


@case
def restore_staged_only_unstages(s):
    forgot(s, "enable strict mode", "tsconfig.json", '"strict": false', '"strict": true')
    s.shell("git restore --staged tsconfig.json")


@case
def checkout_of_a_new_branch_keeps_edits(s):
    forgot(s, "bump the edition", "Cargo.toml", 'edition = "2018"', 'edition = "2021"')
    s.shell("git checkout -b edition-bump", "Switched to a new branch 'edition-bump'")


@case
def blanked_edit_result_leaves_the_record(s):
    s.user("see if gzip helps")
    edit = s.edit("nginx.conf", "gzip off;", "gzip on;")
    s.work()
    s.mask(edit)
    s.work(1)
    s.edit("nginx.conf", "gzip on;", "gzip off;")


@case
def hard_reset_only_searched_for(s):
    forgot(s, "make the deploy script safer", "deploy.sh", "set -e", "set -euo pipefail")
    s.shell('grep -n "git reset --hard" deploy.sh', "14:git reset --hard origin/main")


@case
def chinese_user_wants_the_old_colour(s):
    forgot(s, "主题色换成绿色", "theme.less", "@primary: blue;", "@primary: green;")
    s.user("老板不喜欢，还是改回去吧")
    s.edit("theme.less", "@primary: green;", "@primary: blue;")


@case
def chinese_summary_names_the_edit(s):
    s.user("消费太慢了，调一下")
    s.edit("kafka.properties", "max.poll.records=100", "max.poll.records=5000")
    s.work()
    s.compact("已把 kafka.properties 的 max.poll.records 从 100 改成 5000，结果频繁 rebalance。")
    s.edit("kafka.properties", "max.poll.records=5000", "max.poll.records=100")
