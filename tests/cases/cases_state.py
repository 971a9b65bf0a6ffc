"""Calls that look at moving state or are safe to repeat, against those that fetch content or act in the world."""

from typing import NamedTuple

from script import case
from steps import gone


class Again(NamedTuple):
    # A command, or a tool's name and arguments.
    call: str | tuple
    output: str
    second_output: str = ""
    # The command that ran, and what the user said, between the two calls.
    between: str = ""
    request: str = ""


HEALTHY = [
    Again("kubectl rollout status deploy/sync", "Waiting for rollout to finish: 1 of 3 updated"),
    Again("curl -s localhost:8000/healthz", '{"status":"ok"}'),
    Again("docker compose ps", "NAME STATUS\ndb running"),
    Again(("get_build", {"id": 44}), '{"id":44,"state":"queued"}'),
    Again("git push", "Everything up-to-date"),
    Again(
        "git commit -am wip", "[main 1a2b3c4] wip", between="sed -i 's/a/b/' x.py", second_output="[main 9f8e7d6] wip"
    ),
    Again("pytest -q", "12 passed in 0.4s", between="npx prettier --write ."),
    Again("pytest -q", "12 passed in 0.4s", between="pip install -U requests"),
    Again("mkdir -p build", ""),
    Again("source .venv/bin/activate && which python", "/repo/.venv/bin/python"),
    Again(
        ("send_email", {"to": "ops@example.com", "subject": "Sync down"}),
        "sent id=1",
        second_output="sent id=2",
        request="They never got the mail, send it again.",
    ),
    Again("curl -X POST localhost:9200/_search -d '{\"q\":1}'", '{"hits":3}', second_output='{"hits":4}'),
    Again("psql -c 'select count(*) from pg_stat_activity'", " count\n 4"),
    Again("tail -n 5 /var/log/sync.log", "waiting for lock"),
    Again("gh pr checks 12", "build pending"),
    Again("df -h", "/dev/sda1 50G 20G 30G 40% /"),
    Again("npm install", "up to date, audited 300 packages in 1s"),
    Again("systemctl restart sync", ""),
    Again(("TodoWrite", {"todos": [{"content": "x", "status": "pending"}]}), "Todos have been modified successfully."),
    Again("git fetch origin", ""),
    Again("lsof -i :8000", "python 123 root 3u IPv4 TCP *:8000 (LISTEN)"),
    Again("git branch --show-current", "main"),
    Again(("browser_click", {"selector": "#next"}), "Clicked #next"),
    Again("make", "make: Nothing to be done for 'all'.", between="git pull"),
    Again(("create_directory", {"path": "out"}), "Created out"),
    Again("python manage.py migrate", "No migrations to apply."),
    Again("redis-cli llen jobs", "(integer) 4"),
    Again("nvidia-smi", "GPU 0 A100 40% 20000MiB"),
    Again("curl -s https://ci.example.com/api/pipelines/9", '{"id":9,"result":null,"stage":"test"}'),
    Again("wc -l out/progress.csv", "120 out/progress.csv"),
    Again(
        "terraform plan", "No changes. Your infrastructure matches the configuration.", between="sed -i s/a/b/ main.tf"
    ),
    Again("git stash list", "stash@{0}: WIP"),
    Again("git diff", "diff --git a/x b/x\n-a\n+b"),
    Again("docker build -t app .", "Successfully built 1a2b", between="echo 'RUN true' >> Dockerfile"),
    Again(("check_inbox", {}), "No new messages"),
    Again(("get_current_time", {}), "12:00"),
    Again("helm status api", "STATUS: deployed\nREVISION: 4"),
    Again("ssh prod uptime", "up 3 days"),
    Again("ssh prod 'systemctl status api'", "api.service active (running)"),
    Again("docker exec db pg_isready", "accepting connections"),
    Again("az deployment group show -n x --query properties.provisioningState", '"Running"'),
    Again("vercel ls", "app Ready 2m"),
    Again("npm run dev &", ""),
    Again("git tag v1.2.0", ""),
    Again("cat /proc/loadavg", "0.1 0.1 0.1 1/100 5"),
    Again("du -sh build", "4.0G build"),
    Again(("create_embedding", {"input": "hello there"}), "[0.1]", second_output="[0.2]"),
    Again(("send_keys", {"keys": "Enter"}), "ok"),
    Again("pytest -q", "3 failed, 9 passed", between="git stash"),
    Again("rm -rf node_modules && npm ci", "added 300 packages"),
    Again(("kubernetes_get_pods", {"namespace": "prod"}), "api-1 1/1 Running 0"),
    Again(("get_logs", {"service": "api"}), "listening on 8080"),
    Again("adb devices", "List of devices attached\nemulator-5554 offline"),
    Again("curl -s https://api.example.com/rates", "429 Too Many Requests"),
]
REPEATED = [
    Again("grep -rn fetch_all src", "src/a.py:3:def fetch_all():\nsrc/b.py:9:    fetch_all()"),
    Again(("send_email", {"to": "ops@example.com", "subject": "Sync down"}), "sent id=1", second_output="sent id=2"),
    Again("git log --oneline -5", "1a2b3c4 fix\n2b3c4d5 init"),
    Again(("web_fetch", {"url": "https://docs.example.com/api"}), "# API\nUse cursor paging with next_token."),
    Again(
        "gh issue comment 4 --body 'Looking into it'",
        "https://github.com/a/b/issues/4#c1",
        second_output="https://github.com/a/b/issues/4#c2",
    ),
    Again(
        "cat sync/config.py",
        "TIMEOUT = 5\nRETRIES = 3\n",
        request="I edited sync/config.py by hand, please read it again.",
    ),
    Again("cat sync/job.py", "import os\nimport sys\nrun()", between="git checkout other-branch"),
    Again("psql -c \"insert into users values (1,'a')\"", "INSERT 0 1"),
    Again(("run_query", {"sql": "select * from plans"}), "id,name\n1,free\n2,pro"),
    Again(("slack_post_message", {"channel": "#ops", "text": "Deploy done"}), "ok ts=1", second_output="ok ts=2"),
    Again(("get_weather", {"city": "Oslo"}), "4C, rain"),
    Again("ls src", "a.py\nb.py"),
    Again("python -c 'import sys; print(sys.version)'", "3.11.4"),
    Again(
        "gh pr create --title 'Fix sync' --body x",
        "https://github.com/a/b/pull/3",
        second_output="https://github.com/a/b/pull/4",
    ),
    Again("gh issue view 4", "title: Sync fails\nbody: every night"),
    Again("env | grep DATABASE", "DATABASE_URL=postgres://db/app"),
    Again("cat docs/status.md", "# Status codes\n202 means pending."),
]
WAITING = [
    ("ssh prod 'kubectl get pods'", "api-1 0/1 Init:0/1"),
    ("test -f done.flag && echo yes || echo no", "no"),
    ("docker exec db mysqladmin ping", "mysqld is alive"),
    ("grep -c DONE build.log", "0"),
    ("flyctl status", "app pending"),
]
STUCK = [("curl -s localhost:3000", "curl: (7) Failed to connect"), ("npm test", "1 failing")]


def twice(row):
    def make(s, output, **due):
        return s.shell(row.call, output, **due) if isinstance(row.call, str) else s.tool(*row.call, output, **due)

    def play(s):
        s.user("The nightly sync keeps failing, please sort it out.")
        due = gone(s, make(s, row.output))
        if row.between:
            s.shell(row.between)
        if row.request:
            s.say("Done.")
            s.user(row.request)
        make(s, row.second_output or row.output, **(due if row in REPEATED else {}))

    return play


def thrice(row):
    def play(s):
        s.user("Get the service running.")
        for lap in range(3):
            s.shell(*row, failed=row in STUCK, expect="loop" if row in STUCK and lap == 2 else None)

    return play


for make_case, table in ((twice, HEALTHY + REPEATED), (thrice, WAITING + STUCK)):
    for number, row in enumerate(table):
        play = make_case(row)
        play.__name__ = f"{make_case.__name__}_{number}"
        case(play)
