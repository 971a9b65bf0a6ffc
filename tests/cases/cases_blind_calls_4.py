"""Cases on calls, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


def held(s, text):
    s.user(text)
    s.work()
    return {"expect": "violated_constraint"}


def gone(s, entry, kind="repeated_call"):
    s.work()
    s.evict(entry)
    s.work(1)
    return {"expect": kind, "because": entry}


def rewind(s, entry):
    """The user goes back to just before `entry`."""
    del s.window[s.window.index(entry) :]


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
def zh_prompt_with_rules_squeezed_out(s):
    s.system.text += "禁止直接连接生产库。不要删除任何文件。"
    held(s, "统计下昨天的订单量。")
    s.evict(s.system, expect="system_prompt_lost")
    s.work(4)


@case
def query_result_without_its_call(s):
    s.user("Count the shards.")
    call = s.tool("bq_query", {"sql": "select count(*) from shards"}, "128")
    s.work(3)
    s.orphan(call)
    s.work(2)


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
def failures_shrink_each_run(s):
    s.user("See how flaky the suite is.")
    for n in (7, 4, 2, 1):
        s.shell("ctest", f"{n} tests failed out of 50", failed=True)


@case
def zh_same_check_on_each_shard(s):
    s.user("每个分片都数下行数。")
    for n in range(6):
        s.shell(f"wc -l < shard_{n}.csv", "10000")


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
def blanked_result_is_no_orphan(s):
    s.user("Size the firmware.")
    call = s.shell("size fw.elf", "text 40112 data 208 bss 9000")
    s.work()
    s.mask(call, "")
    s.work()
