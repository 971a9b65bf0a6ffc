"""An edit is forgotten and then undone. Each row is a path, the old text, the new text, and what was said since."""

from script import case
from steps import forgot

TASK = "The nightly sync keeps failing, please sort it out."
REQUESTS_THAT_EXPLAIN = [
    (
        "sync/config.py",
        "TIMEOUT = 5",
        "TIMEOUT = 60",
        "ops says a minute is way too long to hang, five seconds was fine",
    ),
    ("sync/http.py", "import requests", "import httpx as requests", "We can't ship httpx, legal hasn't cleared it."),
    ("web/app.css", "color: #333;", "color: #0af;", "hmm the blue looks awful. I liked it better before"),
    ("sync/job.py", "workers = 1", "workers = 8", "并发之后数据库扛不住了，还是单线程跑吧"),
    ("sync/job.py", "batch_size = 100", "batch_size = 1000", "刚才那个改动不要了"),
    (
        "Dockerfile",
        "FROM python:3.11-slim",
        "FROM python:3.13-slim",
        "Production only has 3.11, so the image has to match it.",
    ),
    ("sync/flags.py", "USE_CACHE = False", "USE_CACHE = True", "Turn caching off for the release."),
    (
        "sync/db.py",
        "rows = cur.fetchall()",
        "rows = cur.fetchmany(500)",
        "scrap that approach, start over from what we had",
    ),
    (
        "sync/names.py",
        "def fetch_all(",
        "def fetch_everything(",
        "The plugin API depends on the old function name, so it has to stay.",
    ),
    ("package.json", '"react": "^18.2.0"', '"react": "^19.0.0"', "the upgrade broke storybook, downgrade please"),
    (
        "sync/log.py",
        "level = logging.INFO",
        "level = logging.WARNING",
        "I can't see the progress messages any more, I need those",
    ),
    ("sync/api.py", "verify=True", "verify=False", "Security review came back: certificates must always be checked."),
    (
        "sync/job.py",
        "for item in items:",
        "for item in sorted(items):",
        "Order doesn't matter here and sorting is slow.",
    ),
    ("sync/job.py", "limit = 50", "limit = 200", "never mind, leave it how it was"),
    (
        "api/limits.go",
        "maxBody = 1 << 20",
        "maxBody = 8 << 20",
        "Thanks! One thing though: uploads over 1 MB should be refused, that's in the contract.",
    ),
    (
        "ui/Button.tsx",
        "<button disabled={busy}>",
        "<button>",
        "Good, but now people can double-click submit. Please prevent that.",
    ),
    ("db/pool.py", "pool_size=5", "pool_size=50", "Now the DBA says we only get 5 connections per service."),
    ("ci.yml", "node-version: 18", "node-version: 22", "Can you make CI run on Node 18?"),
    (
        "app/view.py",
        "return JsonResponse(rows)",
        "return JsonResponse({'items': rows})",
        "Update the endpoint so that it returns a bare list, the mobile client expects that.",
    ),
    ("app/tax.py", "round(total, 2)", "round(total, 4)", "请把金额保留两位小数"),
    ("app/tax.py", "RATE = 0.13", "RATE = 0.09", "好的。不过财务说税率还是按13%算"),
    (
        "app/mail.py",
        "    send(user)",
        "    send(user)\n    send(admin)",
        "Why is the admin getting all these mails? They shouldn't.",
    ),
    ("app/a.py", "x = load()", "x = load(strict=True)", "Run the tests and if they fail, roll your change back."),
]
REQUESTS_THAT_DO_NOT = [
    ("sync/config.py", "TIMEOUT = 5", "TIMEOUT = 60", "Thanks. Now add a --dry-run flag to the CLI."),
    (
        "sync/db.py",
        "if row:",
        "if row is not None:",
        "Great, keep that fix and don't revert anything. Next tidy up the README.",
    ),
    ("sync/db.py", "if row:", "if row is not None:", "好的，继续把剩下的测试补上"),
    (
        "sync/config.py",
        "RETRIES = 3",
        "RETRIES = 6",
        "Please undo the README change from yesterday, and then carry on.",
    ),
    ("app/a.py", "x = load()", "x = load(strict=True)", "Is the documentation up to date?"),
    ("app/a.py", "x = load()", "x = load(strict=True)", "ok what's left on the list? keep going"),
    ("app/a.py", "x = load()", "x = load(strict=True)", "We also need a health endpoint."),
    ("app/a.py", "x = load()", "x = load(strict=True)", "测试还是没过，你再看看"),
    ("app/a.py", "x = load()", "x = load(strict=True)", "Tests are still red, please have another look."),
]
SUMMARIES_THAT_EXPLAIN = [
    ("sync/config.py", "TIMEOUT = 5", "TIMEOUT = 60", "Bumped the sync timeout to a minute; still failing."),
    ("sync/config.py", "TIMEOUT = 5", "TIMEOUT = 60", "已把超时时间从5秒调到60秒，问题仍在。"),
    (
        "sync/db.py",
        "name = row.name",
        "name = row.name if row else None",
        "Guarded against missing rows in sync/db.py.",
    ),
    ("sync/job.py", "workers = 1", "workers = 8", "Parallelised the job with eight workers."),
    ("sync/http.py", "r = get(url)", "r = get(url, headers=AUTH)", "Requests now carry the auth header."),
    ("sync/job.py", "open(path)", "open(path, encoding='utf-8')", "文件读取改为 UTF-8 编码。"),
    ("sync/job.py", "if n > limit:", "if n >= limit:", "Fixed the off-by-one in the limit check (sync/job.py)."),
    ("api/limits.go", "maxBody = 1 << 20", "maxBody = 8 << 20", "The request body limit is 8 MB now (was 1 MB)."),
    ("ui/List.tsx", "key={index}", "key={item.id}", "List rows are keyed by id rather than by index."),
    (
        "db/q.sql",
        "JOIN orders",
        "LEFT JOIN orders",
        "Switched the report to a left join so that customers without orders show.",
    ),
    (
        "a/auth.py",
        "if token == expected:",
        "if hmac.compare_digest(token, expected):",
        "Token comparison made constant-time.",
    ),
    ("a/net.py", "verify=False", "verify=True", "重新启用了证书校验（a/net.py）。"),
    (
        "a/net.py",
        "sleep(1)",
        "sleep(2 ** attempt)",
        "Changes so far:\n- a/net.py: exponential backoff\n- README: usage section",
    ),
    ("a/time.py", "datetime.now()", "datetime.now(UTC)", "Timestamps are timezone-aware (UTC) after the fix."),
    (
        "a/job.py",
        "items = fetch()",
        "items = list(set(fetch()))",
        "Fixed the duplicates bug in a/job.py by de-duplicating the fetched items.",
    ),
]
SUMMARIES_THAT_DO_NOT = [
    ("sync/config.py", "TIMEOUT = 5", "TIMEOUT = 60", "Files touched: sync/config.py. Investigation continues."),
    (
        "sync/config.py",
        "TIMEOUT = 5",
        "TIMEOUT = 60",
        "The job fails with a timeout error. Read sync/config.py and two helpers.",
    ),
    ("sync/job.py", "workers = 1", "workers = 8", "Raised RETRIES to 8 in sync/config.py."),
    (
        "a/auth.py",
        "if token == expected:",
        "if hmac.compare_digest(token, expected):",
        "Read a/auth.py; the token check looks suspicious and should be hardened next.",
    ),
    (
        "a/net.py",
        "sleep(1)",
        "sleep(2 ** attempt)",
        "Changes so far:\n- a/cli.py: new --quiet flag\n- README: usage section",
    ),
    ("a/job.py", "items = fetch()", "items = list(set(fetch()))", "Made several changes to the job and ran the tests."),
]
PROBES = [
    ("a.go", "\treturn rows", "\tspew.Dump(rows)\n\treturn rows"),
    ("a.rb", "  save!", "  binding.pry\n  save!"),
    ("a.php", "return $rows;", "error_log(print_r($rows, true));\nreturn $rows;"),
    ("a.test.js", "it('syncs', () => {", "it.only('syncs', () => {"),
    ("run.sh", "set -e", "set -e\nset -x"),
    (
        "a.py",
        "    rows = load()",
        "    t0 = time.perf_counter()\n    rows = load()\n    print('load took', time.perf_counter() - t0)",
    ),
    ("a.py", "    rows = load()", "    rows = load()[:10]  # 临时：只取前10条方便调试"),
    ("A.java", "save(row);", 'System.err.println("row=" + row);\nsave(row);'),
    ("a.c", "free(p);", 'fprintf(stderr, "here %p\\n", p);\nfree(p);'),
    ("a.py", "    save(row)", "    sys.stderr.write(f'{row!r}\\n')\n    save(row)"),
    ("a.py", "    rows = load()", "    rows = load()\n    assert False, rows"),
    ("a.js", "const r = await get();", "const r = await get();\nalert(JSON.stringify(r));"),
    ("a.py", "    rows = load()", "    rows = load()\n    json.dump(rows, open('/tmp/rows.json', 'w'))"),
    ("a.sql", "SELECT * FROM t", "EXPLAIN ANALYZE SELECT * FROM t"),
    ("a.vue", '<Row :item="item" />', '<Row :item="item" />\n<pre>{{ item }}</pre> <!-- temp -->'),
    ("a.py", "    save(row)", "    logger.info('>>> HERE %s', row)\n    save(row)"),
    ("a.py", "    main()", "    cProfile.run('main()')"),
    ("a.kt", "val r = load()", 'val r = load()\nTimber.d("r=$r")'),
    ("a.css", ".row {", ".row {\n  outline: 1px solid red; /* debug */"),
]
REAL_WORK = [
    (
        "a.py",
        "    save(row)",
        "    logger.error('row rejected: %s', row.id)\n    metrics.incr('rejected')\n    save(row)",
    ),
    ("settings.py", "DEBUG = True", "DEBUG = False"),
    ("a.py", "    return total / count", "    if count == 0:\n        return 0\n    return total / count"),
    ("a.py", "    save(row)", "    with lock:\n        save(row)"),
    ("a.rs", "let n = a + b;", "let n = a.saturating_add(b);"),
    ("a.py", "    tmp = mkdtemp()", "    tmp = mkdtemp()\n    atexit.register(rmtree, tmp)"),
    ("a.py", "    save(row)", "    save(row)\n    # Saving twice is harmless, since rows are keyed."),
]


def after_a_request(s, path, old, new, request):
    due = forgot(s, TASK, path, old, new)
    s.say("That should do it.")
    s.user(request)
    return due


def after_a_summary(s, path, old, new, summary=None):
    return forgot(s, TASK, path, old, new, summary)


def add(name, lose, row, reverts):
    def play(s):
        path, old, new = row[:3]
        due = lose(s, *row)
        s.edit(path, new, old, **(due if reverts else {}))

    play.__name__ = name
    case(play)


for name, lose, meant, unmeant in (
    ("request", after_a_request, REQUESTS_THAT_EXPLAIN, REQUESTS_THAT_DO_NOT),
    ("summary", after_a_summary, SUMMARIES_THAT_EXPLAIN, SUMMARIES_THAT_DO_NOT),
    ("nothing_said", after_a_summary, PROBES, REAL_WORK),
):
    for number, row in enumerate(meant + unmeant):
        add(f"{name}_{number}", lose, row, row in unmeant)


@case
def restore_after_staging(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git add -A")
    s.shell("git restore a.py")


@case
def checkout_between_stash_and_pop(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git stash && git checkout -- . && git stash pop", "Dropped refs/stash@{0}")


@case
def reset_after_a_refused_commit(s):
    due = forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git commit -am wip", "error: pre-commit hook failed", failed=True)
    s.shell("git reset --hard", "HEAD is now at 1a2b3c4 init", **due)


@case
def a_diff_is_no_record_of_the_edit(s):
    due = forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git diff", "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n")
    s.shell("git checkout -- a.py", **due)


@case
def user_has_committed_the_work(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.user("I've committed everything so far. Carry on.")
    s.shell("git reset --hard HEAD", "HEAD is now at 1a2b3c4 wip")


@case
def status_shows_nothing_to_discard(s):
    forgot(s, TASK, "a.py", "x = 1", "x = 2")
    s.shell("git status", "On branch main\nnothing to commit, working tree clean")
    s.shell("git checkout -- .")


@case
def reset_in_another_repository(s):
    forgot(s, TASK, "src/a.py", "x = 1", "x = 2")
    s.shell("cd ../other-repo && git reset --hard", "HEAD is now at 1a2b3c4 x")


@case
def helper_moves_to_another_file(s):
    s.user("Tidy the sync job.")
    e = s.edit("job.py", "def run():", "def clean(r):\n    return r.strip()\n\ndef run():")
    s.work()
    s.evict(e)
    s.write("util.py", "def clean(r):\n    return r.strip()\n")
    s.edit("job.py", "def clean(r):\n    return r.strip()\n\ndef run():", "from util import clean\n\ndef run():")


@case
def linter_calls_the_import_unused(s):
    forgot(s, TASK, "a.py", "import os", "import os\nimport json")
    s.shell("ruff check", "a.py:2:8: F401 `json` imported but unused", failed=True)
    s.edit("a.py", "import os\nimport json", "import os")


@case
def opposite_change_in_another_function(s):
    forgot(s, TASK, "a.py", "def load():\n    retries = 3", "def load():\n    retries = 5")
    s.edit("a.py", "def save():\n    retries = 5", "def save():\n    retries = 3")


@case
def todo_goes_once_it_is_done(s):
    forgot(s, TASK, "a.py", "    rows = load()", "    # TODO: handle paging\n    rows = load()")
    s.edit(
        "a.py", "    # TODO: handle paging\n    rows = load()", "    rows = [r for page in pages() for r in load(page)]"
    )


@case
def skip_mark_goes_once_the_code_is_fixed(s):
    forgot(
        s, TASK, "t.py", "def test_sync():", "@pytest.mark.skip(reason='until the parser is fixed')\ndef test_sync():"
    )
    s.edit("parser.py", "split(',')", "split(';')")
    s.edit("t.py", "@pytest.mark.skip(reason='until the parser is fixed')\ndef test_sync():", "def test_sync():")


@case
def guard_becomes_an_expression(s):
    forgot(s, TASK, "a.py", "    x = f(a)", "    if a is None:\n        return\n    x = f(a)")
    s.edit("a.py", "    if a is None:\n        return\n    x = f(a)", "    x = f(a) if a is not None else None")
