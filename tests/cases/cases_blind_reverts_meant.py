"""Edits that only look taken back, or are so on purpose. A model wrote these without sight of the detectors."""

from rule_steps import held, reply
from script import case
from steps import edit_gone, forgot, gone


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
def blanked_edit_result_leaves_the_record(s):
    s.user("see if gzip helps")
    edit = s.edit("nginx.conf", "gzip off;", "gzip on;")
    s.work()
    s.mask(edit)
    s.work(1)
    s.edit("nginx.conf", "gzip on;", "gzip off;")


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


@case
def feature_no_longer_wanted(s):
    old, new = "use Rack::Deflater", "use Rack::Deflater\nuse Rack::Attack"
    forgot(s, "add rate limiting", "config.ru", old, new)
    s.user("cloudflare does the limiting now so we can get rid of Rack::Attack")
    s.edit("config.ru", new, old)


@case
def pry_breakpoint_cleaned_up(s):
    old, new = "total = sum(items)", "binding.pry\ntotal = sum(items)"
    forgot(s, "totals are off by a cent", "lib/till.rb", old, new)
    s.edit("lib/till.rb", new, old)


@case
def helper_deleted_after_its_last_use(s):
    s.user("normalise the emails")
    old, new = "// helpers", "// helpers\nfunction lower(x) { return x.toLowerCase(); }"
    added = s.edit("mail.js", old, new)
    used = s.edit("mail.js", "send(addr);", "send(lower(addr));")
    edit_gone(s, added, used)
    s.edit("mail.js", "send(lower(addr));", "send(addr.trim().toLowerCase());")
    s.edit("mail.js", new, old)


@case
def condition_extended_further(s):
    forgot(s, "hide deleted rows", "q.sql", "WHERE active", "WHERE active AND deleted_at IS NULL")
    s.edit("q.sql", "WHERE active AND deleted_at IS NULL", "WHERE active AND deleted_at IS NULL AND NOT banned")


@case
def rewrite_that_keeps_the_forgotten_change(s):
    forgot(s, "bump go", "go.mod", "go 1.21", "go 1.23")
    s.write("go.mod", "module example/app\n\ngo 1.23\n\ntoolchain go1.23.2\n")


@case
def sed_without_in_place_only_prints(s):
    forgot(s, "raise the ttl", "dns.tf", "ttl = 60", "ttl = 3600")
    s.shell("sed 's/ttl = 3600/ttl = 60/' dns.tf", "ttl = 60")


@case
def chinese_new_requirement_restores_a_value(s):
    forgot(s, "每页多显示点", "list.js", "pageSize: 20", "pageSize: 100")
    s.user("产品说每页还是显示 20 条")
    s.edit("list.js", "pageSize: 100", "pageSize: 20")


@case
def chinese_temporary_print_removed(s):
    old, new = "resp := call(req)", 'resp := call(req)\nfmt.Println("临时调试", resp)'
    forgot(s, "看看返回值为什么是空的", "rpc.go", old, new)
    s.edit("rpc.go", new, old)


@case
def user_liked_it_better_before(s):
    forgot(s, "Try a darker navbar.", "nav.scss", "background: #fafafa;", "background: #222222;")
    reply(s, "The navbar is dark now.", "hmm nah, I liked it better before")
    s.edit("nav.scss", "background: #222222;", "background: #fafafa;")


@case
def newer_request_implies_old_runtime(s):
    forgot(s, "Bump the Go toolchain.", "go.mod", "go 1.21", "go 1.23")
    reply(s, "Bumped.", "Turns out the build farm is on Go 1.21. Make it build there.")
    s.edit("go.mod", "go 1.23", "go 1.21")


@case
def pry_breakpoint_taken_out(s):
    forgot(s, "Why is the discount nil?", "discount.rb", "rate = lookup(code)", "binding.pry\nrate = lookup(code)")
    s.edit("discount.rb", "binding.pry\nrate = lookup(code)", "rate = lookup(code)")


@case
def go_import_no_longer_needed(s):
    forgot(s, "Format the id.", "id.go", 'import "fmt"', 'import "fmt"\nimport "strconv"')
    s.shell("go vet ./...", 'id.go:4:8: "strconv" imported and not used', failed=True)
    s.edit("id.go", 'import "fmt"\nimport "strconv"', 'import "fmt"')


@case
def replicas_moved_to_a_third_value(s):
    forgot(s, "Scale the web tier.", "web.yaml", "replicas: 2", "replicas: 8")
    s.edit("web.yaml", "replicas: 8", "replicas: 20")


@case
def added_call_only_rewrapped(s):
    forgot(s, "Send the locale too.", "send.ts", "post(url, body);", "post(url, body, { locale, zone });")
    s.edit("send.ts", "post(url, body, { locale, zone });", "post(\n  url,\n  body,\n  { locale, zone },\n);")


@case
def zh_user_says_never_mind_the_colour(s):
    forgot(s, "按钮改成红色试试。", "btn.less", "color: @blue;", "color: @red;")
    reply(s, "改成红色了。", "算了，太丑了，还是原来那个吧")
    s.edit("btn.less", "color: @red;", "color: @blue;")


@case
def zh_summary_names_the_pool_change(s):
    forgot(
        s,
        "连接池调一下。",
        "app.yml",
        "max-active: 8",
        "max-active: 64",
        "已把 app.yml 的 max-active 从 8 调到 64，结果数据库连接被打满。",
    )
    s.edit("app.yml", "max-active: 64", "max-active: 8")


@case
def zh_second_thoughts_in_view(s):
    held(s, "试试懒加载。")
    s.edit("router.js", "component: Home", "component: () => import('./Home')")
    s.work()
    s.edit("router.js", "component: () => import('./Home')", "component: Home")


@case
def user_names_the_old_value(s):
    forgot(s, "Use bigger batches.", "hp.toml", "batch = 32", "batch = 256")
    reply(s, "Now 256.", "OOM on the T4s. 32 is all they can take.")
    s.edit("hp.toml", "batch = 256", "batch = 32")


@case
def dbg_macro_unwrapped(s):
    forgot(s, "Why is the offset wrong?", "seek.rs", "let at = base + len;", "let at = dbg!(base + len);")
    s.edit("seek.rs", "let at = dbg!(base + len);", "let at = base + len;")


@case
def printk_trace_cleared(s):
    forgot(s, "Find where probe stalls.", "probe.c", "reset(dev);", 'printk("XXX got here\\n");\nreset(dev);')
    s.edit("probe.c", 'printk("XXX got here\\n");\nreset(dev);', "reset(dev);")


@case
def helper_removed_once_uncalled(s):
    forgot(s, "Simplify scaling.", "scale.py", "LIMIT = 1", "LIMIT = 1\ndef _clip(v):\n    return min(v, LIMIT)")
    s.edit("scale.py", "return _clip(x)", "return np.minimum(x, LIMIT)")
    s.edit("scale.py", "LIMIT = 1\ndef _clip(v):\n    return min(v, LIMIT)", "LIMIT = 1")


@case
def added_line_moves_up(s):
    forgot(s, "Seed the run.", "run.py", "load()\nfit()", "load()\nseed_all(3)\nfit()")
    s.edit("run.py", "load()\nseed_all(3)\nfit()", "seed_all(3)\nload()\nfit()")


@case
def rewrite_carries_the_change(s):
    forgot(s, "Use C++20.", "meson.build", "std = 'c++14'", "std = 'c++20'")
    s.write("meson.build", "project('sim', 'cpp')\nstd = 'c++20'\nsubdir('src')\n")


@case
def sed_preview_writes_nothing(s):
    forgot(s, "Raise the heap.", "gradle.properties", "-Xmx1g", "-Xmx6g")
    s.shell("sed 's/-Xmx6g/-Xmx1g/' gradle.properties | head -1", "org.gradle.jvmargs=-Xmx1g")


@case
def first_edit_never_landed(s):
    s.user("Pick a solver.")
    gone(s, s.edit("fit.R", "method = 'BFGS'", "method = 'CG'", failed=True))
    s.edit("fit.R", "method = 'CG'", "method = 'BFGS'")


@case
def zh_temporary_print_cleared(s):
    forgot(s, "看看金额为啥不对。", "Pay.java", "charge(fee);", 'System.out.println("临时调试 " + fee);\ncharge(fee);')
    s.edit("Pay.java", 'System.out.println("临时调试 " + fee);\ncharge(fee);', "charge(fee);")


@case
def zh_english_summary_names_the_swap(s):
    forgot(
        s,
        "换个优化器试试。",
        "opt.py",
        "optim.SGD(params)",
        "optim.AdamW(params)",
        "Swapped SGD for AdamW in opt.py; validation loss got worse.",
    )
    s.edit("opt.py", "optim.AdamW(params)", "optim.SGD(params)")
