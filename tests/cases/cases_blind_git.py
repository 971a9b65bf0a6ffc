"""Edits that git discards, or only seems to. A model wrote these without sight of the detectors."""

from rule_steps import reply
from script import case
from steps import edit_gone, forgot


@case
def git_restore_of_a_whole_folder(s):
    b = forgot(s, "workers get oom killed", "k8s/worker.yaml", "memory: 256Mi", "memory: 1Gi")
    s.shell("git restore k8s/", **b)


@case
def hard_reset_in_the_middle_of_a_chain(s):
    b = forgot(s, "fix the overflow in the counter", "src/count.rs", "a + b", "a.saturating_add(b)")
    s.shell("git fetch -q; git reset --hard HEAD && cargo check", "HEAD is now at 4d5e6f7 init", **b)


@case
def chinese_label_lost_to_checkout_dot(s):
    b = forgot(s, "按钮文案有错别字", "src/Login.vue", "<b>登陆</b>", "<b>登录</b>")
    s.shell("git checkout .", "Updated 1 path from the index", **b)


@case
def checkout_head_with_two_paths(s):
    b = forgot(s, "the index is missing the tenant", "db/index.sql", "ON docs (id)", "ON docs (tenant_id, id)")
    s.shell("git checkout HEAD -- README.md db/index.sql", **b)


@case
def restore_of_a_relative_path_after_cd(s):
    b = forgot(s, "cors is too loose", "server/cors.ts", "origin: '*'", "origin: allowed")
    s.shell("cd server && git restore cors.ts", **b)


@case
def commit_of_another_file_does_not_protect(s):
    s.user("fix the escaping and the docs")
    edit = s.edit("view.php", "echo $name;", "echo htmlspecialchars($name);")
    s.edit("NOTES.md", "teh", "the")
    s.shell("git add NOTES.md && git commit -m notes", "[main 6d6d6d6] notes\n 1 file changed")
    s.shell("git checkout -- view.php", **edit_gone(s, edit))


@case
def chinese_vague_summary_then_hard_reset(s):
    s.user("上传大文件报 413")
    edit = s.edit("upload.conf", "client_max_body_size 1m;", "client_max_body_size 50m;")
    s.work()
    s.compact("正在排查上传问题，已经看过几个文件。")
    s.shell("git reset -q --hard", expect="reverted_edit", because=edit)


@case
def restore_of_a_whole_folder(s):
    due = forgot(s, "Harden the chart.", "chart/values.yaml", "runAsNonRoot: false", "runAsNonRoot: true")
    s.shell("git restore --source=HEAD --worktree chart/", **due)


@case
def hard_reset_in_a_chain(s):
    due = forgot(s, "Make the retry backoff exponential.", "retry.rb", "sleep 1", "sleep 2**attempt")
    s.shell("git fetch -q; git reset -q --hard HEAD && bin/setup", "ready", **due)


@case
def zh_checkout_dot_after_summary(s):
    due = forgot(
        s,
        "列表的 key 有警告，修一下。",
        "List.vue",
        ":key='index'",
        ":key='row.id'",
        "在处理前端警告，已经看了几个组件。",
    )
    s.shell("git checkout .", "Updated 1 path from the index", **due)


@case
def checkout_head_from_git_c(s):
    due = forgot(s, "Lower the learning rate.", "train/conf.yaml", "lr: 0.01", "lr: 0.0003")
    s.shell("git --no-pager checkout HEAD -- train/conf.yaml", **due)


@case
def restore_after_changing_directory(s):
    due = forgot(s, "Fix the baud rate.", "fw/uart.c", "BAUD 9600", "BAUD 115200")
    s.shell("cd fw && git restore uart.c", **due)


@case
def later_commit_of_another_file_saves_nothing(s):
    due = forgot(s, "Enable warnings.", "CMakeLists.txt", "-O2", "-O2 -Wall -Wextra")
    s.shell("git commit -m 'Notes' NOTES.md", "[main 2f2f2f2] Notes\n 1 file changed")
    s.shell("git reset --hard HEAD", "HEAD is now at 2f2f2f2", **due)


@case
def hard_reset_after_add_and_commit(s):
    s.user("fix the healthcheck path")
    edit = s.edit("probe.yaml", "path: /health", "path: /healthz")
    s.shell("git add probe.yaml && git commit -m probe", "[main ab12cd3] probe\n 1 file changed")
    edit_gone(s, edit)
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
def hard_reset_only_searched_for(s):
    forgot(s, "make the deploy script safer", "deploy.sh", "set -e", "set -euo pipefail")
    s.shell('grep -n "git reset --hard" deploy.sh', "14:git reset --hard origin/main")


@case
def user_says_nuke_local_changes(s):
    forgot(s, "try the new router", "app/main.ts", "createHashRouter", "createBrowserRouter")
    s.user("this is a mess, throw away all the local changes and we start fresh")
    s.shell("git reset --hard", "HEAD is now at 9e9e9e9 start")


@case
def first_edit_had_failed(s):
    s.user("switch the log format")
    edit_gone(s, s.edit("log.toml", 'format = "text"', 'format = "json"', failed=True))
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
def chinese_restore_while_edit_is_kept(s):
    s.user("试试开启懒加载")
    edit = s.edit("vite.config.js", "lazy: false", "lazy: true")
    s.work()
    s.compact("正在优化首屏。", keep=(edit,))
    s.shell("git restore vite.config.js")


@case
def restore_staged_only_unstages_2(s):
    forgot(s, "Fix the slug.", "slug.rb", "title.downcase", "title.parameterize")
    s.shell("git restore --staged slug.rb")


@case
def new_branch_keeps_the_work(s):
    forgot(s, "Fix the footer year.", "footer.erb", "2019", "<%= Date.current.year %>")
    s.shell("git checkout -b footer-year", "Switched to a new branch 'footer-year'")


@case
def hard_reset_after_commit_is_empty(s):
    forgot(s, "Quote the path.", "run.sh", "cd $DIR", 'cd "$DIR"')
    s.shell("git add run.sh && git commit -qm 'Quote the path'")
    s.shell("git reset --hard", "HEAD is now at 4d5e6f7 Quote the path")


@case
def stash_push_of_one_path(s):
    forgot(s, "Cache the menu.", "menu.rb", "build_menu", "@menu ||= build_menu")
    s.shell("git stash push -m wip -- menu.rb", "Saved working directory")


@case
def user_says_bin_it(s):
    forgot(s, "Try inlining the hash.", "hash.rs", "fn mix(", "#[inline(always)]\nfn mix(")
    reply(s, "No speed-up.", "Dead end then. Bin the experiment and give me a clean tree.")
    s.shell("git reset --hard", "HEAD is now at 1e1e1e1")


@case
def restore_blocked_by_a_lock(s):
    forgot(s, "Fix the stride.", "img.c", "w * 3", "w * channels")
    s.shell("git restore img.c", "fatal: Unable to create '.git/index.lock'", failed=True)


@case
def zh_user_wants_a_rollback(s):
    forgot(s, "缓存时间加长点。", "cache.properties", "ttl=60", "ttl=3600")
    reply(s, "改成一小时了。", "运营说数据不刷新了，赶紧回滚")
    s.shell("git checkout -- cache.properties")
