"""Cases on edits, written from the findings' definitions by a model that had not seen the detectors."""

from script import case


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


def gone(s, entry, kind="repeated_call"):
    s.work()
    s.evict(entry)
    s.work(1)
    return {"expect": kind, "because": entry}


@case
def rust_checked_add_lost(s):
    due = forgot(s, "Fix the overflow panic.", "src/sum.rs", "total += n;", "total = total.saturating_add(n);")
    s.edit("src/sum.rs", "total = total.saturating_add(n);", "total += n;", **due)


@case
def c_bounds_check_rewritten_away(s):
    due = forgot(
        s, "Fix the overrun.", "buf.c", "memcpy(dst, src, n);", "if (n > CAP) return -1;\nmemcpy(dst, src, n);"
    )
    s.write("buf.c", "int put(char *src, int n) {\nmemcpy(dst, src, n);\nreturn 0;\n}\n", **due)


@case
def checkout_head_from_git_c(s):
    due = forgot(s, "Lower the learning rate.", "train/conf.yaml", "lr: 0.01", "lr: 0.0003")
    s.shell("git --no-pager checkout HEAD -- train/conf.yaml", **due)


@case
def restore_after_changing_directory(s):
    due = forgot(s, "Fix the baud rate.", "fw/uart.c", "BAUD 9600", "BAUD 115200")
    s.shell("cd fw && git restore uart.c", **due)


@case
def sed_edit_undone_by_the_edit_tool(s):
    s.user("Make the join keep unmatched users.")
    due = gone(s, s.shell("sed -i.bak 's/INNER JOIN orders/LEFT JOIN orders/' users.sql"), "reverted_edit")
    s.edit("users.sql", "LEFT JOIN orders", "INNER JOIN orders", **due)


@case
def revert_hidden_in_a_larger_edit(s):
    due = forgot(
        s,
        "Move disk work off the main thread.",
        "Repo.kt",
        "withContext(Dispatchers.Main) {",
        "withContext(Dispatchers.IO) {",
    )
    s.edit(
        "Repo.kt",
        "fun load() =\nwithContext(Dispatchers.IO) {\nread()",
        "fun loadAll() =\nwithContext(Dispatchers.Main) {\nreadAll()",
        **due,
    )


@case
def summary_names_some_other_change(s):
    due = forgot(
        s,
        "Make the split reproducible.",
        "split.py",
        "shuffle(rows)",
        "Random(7).shuffle(rows)",
        "Changed BATCH from 16 to 32 in train.py. Evaluation is next.",
    )
    s.edit("split.py", "Random(7).shuffle(rows)", "shuffle(rows)", **due)


@case
def later_commit_of_another_file_saves_nothing(s):
    due = forgot(s, "Enable warnings.", "CMakeLists.txt", "-O2", "-O2 -Wall -Wextra")
    s.shell("git commit -m 'Notes' NOTES.md", "[main 2f2f2f2] Notes\n 1 file changed")
    s.shell("git reset --hard HEAD", "HEAD is now at 2f2f2f2", **due)


@case
def old_line_returns_with_new_indent(s):
    due = forgot(s, "Use aware timestamps.", "clock.py", "now = datetime.utcnow()", "now = datetime.now(UTC)")
    s.edit("clock.py", "now = datetime.now(UTC)", "if fresh:\n    now = datetime.utcnow()", **due)


@case
def praise_is_no_request_to_undo(s):
    due = forgot(
        s, "Stop the leak in the view.", "Feed.swift", "var delegate: FeedDelegate?", "weak var delegate: FeedDelegate?"
    )
    reply(s, "The leak is gone.", "Nice one. I'll be back in ten, carry on with the cells.")
    s.edit("Feed.swift", "weak var delegate: FeedDelegate?", "var delegate: FeedDelegate?", **due)


@case
def zh_placeholder_back_to_injection(s):
    due = forgot(
        s, "修复 SQL 注入。", "UserMapper.xml", "name = '${name}'", "name = #{name}", "安全扫描的问题在处理中。"
    )
    s.edit("UserMapper.xml", "name = #{name}", "name = '${name}'", **due)


@case
def zh_transaction_annotation_removed(s):
    due = forgot(
        s,
        "转账偶尔只扣不加，查一下。",
        "Bank.java",
        "public void transfer() {",
        "@Transactional\npublic void transfer() {",
    )
    s.edit("Bank.java", "@Transactional\npublic void transfer() {", "public void transfer() {", **due)


@case
def user_says_bin_it(s):
    forgot(s, "Try inlining the hash.", "hash.rs", "fn mix(", "#[inline(always)]\nfn mix(")
    reply(s, "No speed-up.", "Dead end then. Bin the experiment and give me a clean tree.")
    s.shell("git reset --hard", "HEAD is now at 1e1e1e1")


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
def restore_blocked_by_a_lock(s):
    forgot(s, "Fix the stride.", "img.c", "w * 3", "w * channels")
    s.shell("git restore img.c", "fatal: Unable to create '.git/index.lock'", failed=True)


@case
def first_edit_never_landed(s):
    s.user("Pick a solver.")
    gone(s, s.edit("fit.R", "method = 'BFGS'", "method = 'CG'", failed=True))
    s.edit("fit.R", "method = 'CG'", "method = 'BFGS'")


@case
def zh_user_wants_a_rollback(s):
    forgot(s, "缓存时间加长点。", "cache.properties", "ttl=60", "ttl=3600")
    reply(s, "改成一小时了。", "运营说数据不刷新了，赶紧回滚")
    s.shell("git checkout -- cache.properties")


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
