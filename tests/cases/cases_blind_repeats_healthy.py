"""Calls that only look repeated after an eviction. A model wrote these without sight of the detectors."""

from rule_steps import held, rewind
from script import case
from steps import gone, rows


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
def two_different_issues_filed(s):
    s.user("open issues for both crashes")
    gone(s, s.shell("glab issue create -t 'Crash on start' -d trace", "#11"))
    s.shell("glab issue create -t 'Crash on logout' -d trace", "#12")


@case
def chinese_git_status_after_summary(s):
    s.user("看看还有哪些没提交")
    s.shell("git status", "位于分支 main\n修改： 说明.md")
    s.work()
    s.compact("正在整理工作区。")
    s.shell("git status", "位于分支 main\n修改： 说明.md")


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
def two_different_issues_filed_2(s):
    s.user("File both bugs.")
    gone(s, s.shell("glab issue create -t 'Avatar is blurry' -y", "#12"))
    s.shell("glab issue create -t 'Avatar upload hangs' -y", "#13")


@case
def zh_next_page_of_a_long_file(s):
    s.user("通读一下建表脚本。")
    gone(s, s.read("init.sql", "CREATE TABLE a (id int);\nCREATE TABLE b (id int);\n", (1, 2)))
    s.read("init.sql", "CREATE TABLE c (id int);\nCREATE TABLE d (id int);\n", (3, 4))


@case
def container_list_after_eviction(s):
    s.user("Keep an eye on the stack.")
    gone(s, s.shell("docker compose ps", "db running\nminio running"))
    s.shell("docker compose ps", "db running\nminio running")


@case
def build_after_a_shell_edit(s):
    s.user("Tidy the macros.")
    gone(s, s.shell("cargo clippy -q", "warning: 2 warnings emitted"))
    s.shell("sed -i 's/my_vec/small_vec/' src/macros.rs")
    s.shell("cargo clippy -q", "warning: 2 warnings emitted")


@case
def wider_range_has_new_lines(s):
    s.user("Read the sampler.")
    rows = [f"weight_{n} = prior({n})\n" for n in range(90)]
    gone(s, s.read("sampler.jl", "".join(rows[:5]), (1, 5)))
    s.read("sampler.jl", "".join(rows), (1, 90))


@case
def rate_limited_then_served(s):
    s.user("Get the dataset card.")
    gone(s, s.tool("fetch", {"url": "https://data.example/card"}, "429 Too Many Requests", failed=True))
    s.tool("fetch", {"url": "https://data.example/card"}, "Speech corpus, 900 hours, CC-BY.")


@case
def reread_after_a_rewind(s):
    held(s, "Look over the project.")
    s.say("It is a ray tracer.")
    ask = s.user("Explain the camera.")
    s.read("camera.cpp", "Ray Camera::shoot(float u, float v) { return {origin, at(u, v)}; }\n")
    s.work()
    rewind(s, ask)
    s.user("Explain the camera in one sentence.")
    s.read("camera.cpp", "Ray Camera::shoot(float u, float v) { return {origin, at(u, v)}; }\n")


@case
def reread_after_a_rewind_with_no_new_request(s):
    s.user("how is the cache keyed")
    s.work()
    mark = len(s.window)
    text = rows("fn key_#() -> u64 { # }", 1, 30)
    s.read("src/key.rs", text)
    s.work()
    del s.window[mark:]
    s.read("src/key.rs", text)
