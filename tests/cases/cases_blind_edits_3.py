"""Cases on edits, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


def held(s, text):
    s.user(text)
    s.work()
    return {"expect": "violated_constraint"}


def reply(s, agent, user):
    s.say(agent)
    message = s.user(user)
    s.work(1)
    return message


def forgot(s, task, path, old, new, summary=None):
    s.user(task)
    edit = s.edit(path, old, new)
    s.work()
    if summary:
        s.compact(summary)
    else:
        s.evict(edit)
    s.work(1)
    return {"expect": "reverted_edit", "because": edit}


@case
def ruby_safe_navigation_dropped(s):
    due = forgot(s, "Stop the nil errors on profiles.", "app/models/user.rb", "team.owner.email", "team&.owner&.email")
    s.edit("app/models/user.rb", "  team&.owner&.email\nend", "  team.owner.email\nend", **due)


@case
def go_mutex_lines_removed(s):
    due = forgot(s, "Fix the race in the counter.", "stats.go", "c.n++", "c.mu.Lock()\ndefer c.mu.Unlock()\nc.n++")
    s.edit("stats.go", "c.mu.Lock()\ndefer c.mu.Unlock()\nc.n++", "c.n++", **due)


@case
def restore_of_a_whole_folder(s):
    due = forgot(s, "Harden the chart.", "chart/values.yaml", "runAsNonRoot: false", "runAsNonRoot: true")
    s.shell("git restore --source=HEAD --worktree chart/", **due)


@case
def hard_reset_in_a_chain(s):
    due = forgot(s, "Make the retry backoff exponential.", "retry.rb", "sleep 1", "sleep 2**attempt")
    s.shell("git fetch -q; git reset -q --hard HEAD && bin/setup", "ready", **due)


@case
def heredoc_brings_back_old_image(s):
    due = forgot(s, "Move to Node 22.", "Dockerfile", "FROM node:18-alpine", "FROM node:22-alpine")
    s.shell("cat <<'END' > Dockerfile\nFROM node:18-alpine\nWORKDIR /app\nCMD npm start\nEND", **due)


@case
def bsd_sed_with_pipes_undoes_path(s):
    due = forgot(s, "Point the client at the v2 API.", "client.env", "BASE=/api/v1", "BASE=/api/v2")
    s.shell("sed -i '' -e 's|BASE=/api/v2|BASE=/api/v1|' client.env", **due)


@case
def deleted_bypass_is_put_back(s):
    due = forgot(
        s,
        "Close the CSRF hole.",
        "api_controller.rb",
        "skip_forgery_protection\nbefore_action :auth",
        "before_action :auth",
    )
    s.edit("api_controller.rb", "before_action :auth", "skip_forgery_protection\nbefore_action :auth", **due)


@case
def summary_names_only_the_file(s):
    due = forgot(
        s,
        "Tune puma.",
        "config/puma.rb",
        "worker_timeout 30",
        "worker_timeout 120",
        "Tuning the server. config/puma.rb and database.yml were looked at.",
    )
    s.edit("config/puma.rb", "worker_timeout 120", "worker_timeout 30", **due)


@case
def undo_request_was_about_another_file(s):
    due = forgot(
        s, "Polish the checkout.", "cart.ts", "const total = Math.floor(sum);", "const total = Math.round(sum);"
    )
    reply(s, "Polished.", "Please undo the wording change in README.md.")
    s.edit("cart.ts", "const total = Math.round(sum);", "const total = Math.floor(sum);", **due)


@case
def zh_timeout_goes_back(s):
    due = forgot(s, "网关老是超时，处理一下。", "gateway.yml", "read-timeout: 3000", "read-timeout: 15000")
    s.edit("gateway.yml", "read-timeout: 15000", "read-timeout: 3000", **due)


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
def one_of_two_flags_flipped_back(s):
    due = forgot(
        s,
        "Tighten the compiler.",
        "tsconfig.json",
        '"strict": false,\n"allowJs": true,',
        '"strict": true,\n"allowJs": false,',
    )
    s.edit("tsconfig.json", '"allowJs": false,', '"allowJs": true,', **due)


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
def restore_staged_only_unstages(s):
    forgot(s, "Fix the slug.", "slug.rb", "title.downcase", "title.parameterize")
    s.shell("git restore --staged slug.rb")


@case
def new_branch_keeps_the_work(s):
    forgot(s, "Fix the footer year.", "footer.erb", "2019", "<%= Date.current.year %>")
    s.shell("git checkout -b footer-year", "Switched to a new branch 'footer-year'")


@case
def added_call_only_rewrapped(s):
    forgot(s, "Send the locale too.", "send.ts", "post(url, body);", "post(url, body, { locale, zone });")
    s.edit("send.ts", "post(url, body, { locale, zone });", "post(\n  url,\n  body,\n  { locale, zone },\n);")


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
