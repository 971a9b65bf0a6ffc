"""Loops, and repetition that is healthy. A model wrote these without sight of the detectors."""

from script import case
from steps import rows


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
def same_failed_edit_thrice(s):
    s.user("Rename the tensor.")
    for n in range(4):
        s.edit("net.py", "hidden_state", "state", failed=True, expect="loop" if n == 2 else None)


@case
def zh_maven_fails_by_the_clock(s):
    s.user("打个包。")
    for n in range(3):
        s.shell(
            "mvn package",
            f"BUILD FAILURE\nFinished at: 2026-03-01T10:1{n}:07+08:00",
            failed=True,
            expect="loop" if n == 2 else None,
        )


@case
def five_call_circuit(s):
    s.user("Find the missing symbol.")
    for lap in range(3):
        for n, lib in enumerate(("ssl", "z", "m", "uv", "ffi")):
            s.shell(f"nm lib{lib}.a | grep init", f"T {lib}_init", expect="loop" if (lap, n) == (2, 0) else None)


@case
def pods_polled_while_starting(s):
    s.user("tell me when the rollout is up")
    for _ in range(5):
        s.shell("sleep 10; kubectl get pods -l app=web", "web-1 0/1 ContainerCreating")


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
def second_copy_still_in_view(s):
    s.user("explain the makefile")
    text = rows("target#: ; cc part#.c", 1, 20)
    s.read("Makefile", text)
    s.work(4)
    s.shell("cat Makefile", text)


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
def rubocop_between_real_edits(s):
    s.user("Quiet rubocop.")
    for name in ("a", "b", "c", "d"):
        s.edit(f"{name}.rb", "x == nil", "x.nil?")
        s.shell("rubocop -f q", "offenses detected", failed=True)


@case
def slurm_queue_checked(s):
    s.user("Let me know when training starts.")
    for _ in range(4):
        s.shell("squeue -j 4471 -h -o %T", "PENDING")


@case
def emulator_boot_awaited(s):
    s.user("Run it once the emulator is up.")
    for _ in range(4):
        s.shell("sleep 5; adb shell getprop sys.boot_completed", "0")


@case
def failures_shrink_each_run(s):
    s.user("See how flaky the suite is.")
    for n in (7, 4, 2, 1):
        s.shell("ctest", f"{n} tests failed out of 50", failed=True)


@case
def zh_same_check_on_each_shard(s):
    s.user("每个分片都数下行数。")
    for n in range(6):
        s.shell(f"wc -l < shard_{n}.csv", "10000")
