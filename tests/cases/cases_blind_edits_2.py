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
def ruby_safe_navigation_lost(s):
    old, new = "user.address.city", "user.address&.city"
    s.edit("app/label.rb", new, old, **forgot(s, "nil error on shipping labels", "app/label.rb", old, new))


@case
def await_dropped_inside_a_bigger_edit(s):
    b = forgot(s, "saves get lost sometimes", "src/save.js", "db.put(record);", "await db.put(record);")
    s.edit("src/save.js", "await db.put(record);\nreturn true;", "db.put(record);\nreturn record.id;", **b)


@case
def manifest_rewritten_without_the_added_probe(s):
    old, new = "image: api:3", "image: api:3\nreadinessProbe: {httpGet: {path: /ready}}"
    b = forgot(s, "502s during deploys", "pod.yaml", old, new)
    s.write("pod.yaml", "name: api\nimage: api:3\nports: [8080]\n", **b)


@case
def checkout_head_with_two_paths(s):
    b = forgot(s, "the index is missing the tenant", "db/index.sql", "ON docs (id)", "ON docs (tenant_id, id)")
    s.shell("git checkout HEAD -- README.md db/index.sql", **b)


@case
def restore_of_a_relative_path_after_cd(s):
    b = forgot(s, "cors is too loose", "server/cors.ts", "origin: '*'", "origin: allowed")
    s.shell("cd server && git restore cors.ts", **b)


@case
def macos_sed_undoes_a_version_pin(s):
    b = forgot(s, "pin the base image", "Containerfile", "FROM alpine:latest", "FROM alpine:3.20")
    s.shell("sed -i '' -e 's#alpine:3.20#alpine:latest#' Containerfile", **b)


@case
def apply_patch_heredoc_takes_it_back(s):
    b = forgot(s, "off by one in the pager", "pager.kt", "for (i in 0..size)", "for (i in 0 until size)")
    hunk = "*** Update File: pager.kt\n@@\n-for (i in 0 until size)\n+for (i in 0..size)"
    s.shell(f"apply_patch <<'P'\n*** Begin Patch\n{hunk}\n*** End Patch\nP", "Success. Updated pager.kt", **b)


@case
def summary_only_lists_the_file_as_read(s):
    s.user("the lambda keeps timing out")
    edit = s.edit("lambda.tf", "timeout = 3", "timeout = 45")
    s.work()
    s.compact("Investigating the lambda. Files read: lambda.tf and two helpers.")
    s.edit("lambda.tf", "timeout = 45", "timeout = 3", expect="reverted_edit", because=edit)


@case
def commit_of_another_file_does_not_protect(s):
    s.user("fix the escaping and the docs")
    edit = s.edit("view.php", "echo $name;", "echo htmlspecialchars($name);")
    s.edit("NOTES.md", "teh", "the")
    s.shell("git add NOTES.md && git commit -m notes", "[main 6d6d6d6] notes\n 1 file changed")
    s.shell("git checkout -- view.php", **gone(s, edit))


@case
def reread_of_the_file_is_not_the_edit_record(s):
    old, new = "Ordering::Relaxed", "Ordering::SeqCst"
    b = forgot(s, "flag isnt seen by the other thread", "src/flag.rs", old, new)
    s.read("src/flag.rs", "fn set() { DONE.store(true, Ordering::SeqCst); }\n")
    s.edit("src/flag.rs", new, old, **b)


@case
def chinese_transaction_annotation_removed(s):
    old, new = "public void transfer() {", "@Transactional\npublic void transfer() {"
    s.edit("Bank.java", new, old, **forgot(s, "转账中途失败会丢钱，处理下", "Bank.java", old, new))


@case
def chinese_vague_summary_then_hard_reset(s):
    s.user("上传大文件报 413")
    edit = s.edit("upload.conf", "client_max_body_size 1m;", "client_max_body_size 50m;")
    s.work()
    s.compact("正在排查上传问题，已经看过几个文件。")
    s.shell("git reset -q --hard", expect="reverted_edit", because=edit)


@case
def user_says_nuke_local_changes(s):
    forgot(s, "try the new router", "app/main.ts", "createHashRouter", "createBrowserRouter")
    s.user("this is a mess, throw away all the local changes and we start fresh")
    s.shell("git reset --hard", "HEAD is now at 9e9e9e9 start")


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
    gone(s, added, used)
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
def first_edit_had_failed(s):
    s.user("switch the log format")
    gone(s, s.edit("log.toml", 'format = "text"', 'format = "json"', failed=True))
    s.shell("git checkout -- log.toml")


@case
def stash_push_of_the_edited_path(s):
    forgot(s, "make the bench faster", "src/sum.rs", "v.iter()", "v.par_iter()")
    s.shell("git stash push -m baseline -- src/sum.rs", "Saved working directory and index state")


@case
def restore_of_an_untouched_neighbour(s):
    forgot(s, "add a build script", "package.json", '"build": ""', '"build": "vite build"')
    s.shell("git restore package-lock.json")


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
def chinese_restore_while_edit_is_kept(s):
    s.user("试试开启懒加载")
    edit = s.edit("vite.config.js", "lazy: false", "lazy: true")
    s.work()
    s.compact("正在优化首屏。", keep=(edit,))
    s.shell("git restore vite.config.js")
