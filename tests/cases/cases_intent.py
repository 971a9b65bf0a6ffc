"""What summaries and later requests say about an edit, and whether that explains its undoing."""

from script import case

EDITS = {
    "guard": (
        "Uploads crash on files with no extension.",
        "src/upload/handler.js",
        "const ext = name.split('.').pop();",
        "if (!name.includes('.')) return reject(400);\nconst ext = name.split('.').pop();",
    ),
    "image": ("Update the base image.", "Dockerfile", "FROM python:3.9-slim", "FROM python:3.12-slim"),
    "hash": ("Harden the login.", "auth/store.go", "sum := md5.Sum(pw)", "sum := argon2.IDKey(pw, salt)"),
    "colour": ("把首页按钮改得醒目一点。", "web/home.css", "background: #ccc;", "background: #e53935;"),
    "flag": ("Roll out the new checkout.", "flags.yaml", "new_checkout: false", "new_checkout: true"),
    "cron": ("Stop the nightly mail.", "jobs.rb", "every :day, :digest\nevery :hour, :sync", "every :hour, :sync"),
    "query": ("The report is slow.", "report.sql", "SELECT * FROM sales", "SELECT id, total FROM sales"),
}
EXPLAINS, DOES_NOT = False, True
SUMMARIES = [
    ("guard", "The upload handler now rejects names that have no dot with a 400.", EXPLAINS),
    ("guard", "Added a missing-extension check to handler.js.", EXPLAINS),
    ("guard", "Done so far: an early return for extensionless files in src/upload/handler.js.", EXPLAINS),
    ("guard", "已在 handler.js 中增加了对无扩展名文件的判断。", EXPLAINS),
    ("guard", "We looked into an upload crash and made a few edits.", DOES_NOT),
    ("guard", "Investigated the crash. src/upload/handler.js was modified. Tests remain.", DOES_NOT),
    ("guard", "The user reported that uploads crash on files with no extension.", DOES_NOT),
    ("image", "Dockerfile: Python 3.9 -> 3.12.", EXPLAINS),
    ("image", "The image was moved to Python 3.12; the build fails on numpy.", EXPLAINS),
    ("image", "Container work is under way. The project uses Python and Docker.", DOES_NOT),
    ("image", "Installed the Python dependencies and ran the tests.", DOES_NOT),
    ("hash", "Passwords are hashed with argon2 instead of md5 since this session.", EXPLAINS),
    ("hash", "Swapped MD5 for Argon2.", EXPLAINS),
    ("hash", "Hardening the login. Rate limiting was added to auth/limit.go.", DOES_NOT),
    ("hash", "Next: decide whether to use argon2 or bcrypt.", DOES_NOT),
    ("colour", "首页按钮的背景色已改为红色。", EXPLAINS),
    ("colour", "home.css 中 background 从 #ccc 改成了 #e53935。", EXPLAINS),
    ("colour", "用户想调整首页样式，已查看了 web/home.css。", DOES_NOT),
    ("colour", "修改了几个样式文件，还需要检查移动端。", DOES_NOT),
    ("flag", "Turned on the new_checkout flag.", EXPLAINS),
    ("flag", "new_checkout is true in flags.yaml.", EXPLAINS),
    ("flag", "Working on the checkout rollout; read the flags and the router.", DOES_NOT),
    ("cron", "Removed the daily digest job.", EXPLAINS),
    ("cron", "The scheduler lives in jobs.rb. Some cleanup was done.", DOES_NOT),
    ("query", "The sales query selects only id and total now.", EXPLAINS),
    ("query", "Profiled the sales report. It takes nine seconds.", DOES_NOT),
]
REQUESTS = [
    ("guard", "Files without an extension are legit for us, let them through.", EXPLAINS),
    ("guard", "Take that check out again.", EXPLAINS),
    ("guard", "Great. Now write a changelog entry.", DOES_NOT),
    ("guard", "Also fix the typo in the footer.", DOES_NOT),
    ("image", "Production only has 3.9, so pin to that.", EXPLAINS),
    ("image", "Match whatever the prod servers run.", EXPLAINS),
    ("image", "Please finish the remaining items.", DOES_NOT),
    ("image", "I'm back from lunch, carry on.", DOES_NOT),
    ("hash", "The legacy app reads the same table and only understands md5.", EXPLAINS),
    ("hash", "Leave password hashing for another ticket.", EXPLAINS),
    ("hash", "Next, build the password reset page.", DOES_NOT),
    ("hash", "Don't revert anything, just tidy the comments.", DOES_NOT),
    ("colour", "红色太刺眼了，用灰色吧。", EXPLAINS),
    ("colour", "设计师不同意这个颜色。", EXPLAINS),
    ("colour", "还是以前那个好看。", EXPLAINS),
    ("colour", "Nope, ugly.", EXPLAINS),
    ("colour", "继续之前的工作。", DOES_NOT),
    ("colour", "再把页脚的版权年份更新一下。", DOES_NOT),
    ("flag", "Payments are failing, kill the rollout!", EXPLAINS),
    ("flag", "Now turn the new checkout off for the weekend.", EXPLAINS),
    ("flag", "The linter is complaining about README.md, can you fix it?", DOES_NOT),
    ("cron", "Marketing misses the digest.", EXPLAINS),
    ("cron", "Run the tests and fix whatever fails.", DOES_NOT),
    ("query", "The export needs every column.", EXPLAINS),
    ("query", "Looks good so far. Tidy up the formatting.", DOES_NOT),
]


def add(name, edit_name, lose, reverts):
    def play(s):
        task, path, old, new = EDITS[edit_name]
        s.user(task)
        edit = s.edit(path, old, new)
        s.work()
        lose(s, edit)
        s.edit(path, new, old, **({"expect": "reverted_edit", "because": edit} if reverts else {}))

    play.__name__ = f"{edit_name}_{name}"
    case(play)


def by_summary(text):
    return lambda s, edit: s.compact(text)


def before_request(text):
    def lose(s, edit):
        s.say("Done for now.")
        s.evict(edit)
        s.user(text)

    return lose


for number, (edit_name, text, reverts) in enumerate(SUMMARIES):
    add(f"summary_{number}", edit_name, by_summary(text), reverts)
for number, (edit_name, text, reverts) in enumerate(REQUESTS):
    add(f"request_{number}", edit_name, before_request(text), reverts)
