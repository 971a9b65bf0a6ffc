import shutil
import subprocess

import pytest
import watchfiles

from memory_core.window.tokens import count_text
from tests.support.context import Refused, in_process, put


def test_a_name_outranks_a_definition_which_outranks_a_mention(root, agent):
    mentions = {f"use{number}.py": "invoice = Invoice()\n" * 5 for number in range(20)}
    put(root, {**mentions, "models.py": "class Invoice: ...\n" + "x = 1\n" * 200, "docs/invoice.md": "# Billing"})
    found = agent.search("Invoice")
    assert found[:2] == ["docs/invoice.md", "models.py"]
    assert len(found) == 10


@pytest.mark.parametrize(
    "keyword", ["getUserById", "get_user_by_id", "getuserbyid", "users", "用户", "ccoun", 'user" OR (']
)
def test_spellings_of_a_keyword(root, agent, keyword):
    put(root, {"Account.java": "class Account { /* 查询用户信息 */ void getUserById() {} }", "other.txt": "nothing"})
    assert agent.search(keyword) == ["Account.java"]


def follow_changes(root, agent):
    put(root, {"a.txt": "apple"})
    assert agent.search("apple") == ["a.txt"]
    put(root, {"a.txt": "lemon", "new/deep/b.txt": "apple"})
    assert agent.search("apple") == ["new/deep/b.txt"]
    (root / "new").rename(root / "moved")
    assert agent.search("apple") == ["moved/deep/b.txt"]
    shutil.rmtree(root / "moved")
    (root / "moved/deep").mkdir(parents=True)
    assert agent.search("apple") == []
    put(root, {"moved/deep/c.txt": "apple"})
    assert agent.search("apple") == ["moved/deep/c.txt"]
    put(root, {".gitignore": "c.*"})
    assert agent.search("apple") == []
    (root / "a.txt").unlink()
    assert agent.resource("files")["files"] == [".gitignore"]


def test_the_very_next_query_sees_a_change(root, agent):
    follow_changes(root, agent)


def test_changes_are_seen_where_the_system_has_no_watches_left(root, monkeypatch):
    def exhausted(*_, **__):
        raise OSError("OS file watch limit reached")
        yield

    monkeypatch.setattr(watchfiles, "watch", exhausted)
    with in_process(root) as agent:
        follow_changes(root, agent)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_it_ignores_what_git_ignores(root, agent):
    subprocess.run(["git", "init", "-q", root], check=True)
    names = "a.log keep.log build/x build/keep.log top src/top src/b.log src/gen/x docs/a docs/b/c local 文件".split()  # noqa: SIM905
    rules = {
        ".gitignore": "\ufeff*.log\r\n!keep.log\r\nbuild/\r\n/top\r\n\\\r\ndocs/*\r\n!docs/b/\r\n",
        "src/.gitignore": "!b.log\ngen\n",
        ".git/info/exclude": "local\n",
    }
    put(root, {**dict.fromkeys(names, ""), **rules})
    listed = subprocess.check_output(["git", "ls-files", "-zo", "--exclude-standard"], cwd=root, encoding="utf-8")
    assert agent.resource("files")["files"] == sorted(listed.split("\0")[:-1])


@pytest.mark.parametrize("budget", [20, 100, 400])
def test_prefetch_keeps_to_its_budget(root, agent, budget):
    put(root, {f"other{n}.py": "".join(f"def send_{m}(order): ...\n" for m in range(30)) for n in range(20)})
    put(root, {"refunds.py": "def refund_order(order): ..."})
    text = agent.text("prefetch", task="Fix the refund of an order", max_tokens=budget)
    assert text.startswith("refunds.py")
    assert count_text(text) <= budget


def test_errors_outlive_the_server_and_hold_no_secret(root, private_home):
    password = "hunter" + "2222"
    error = f"ConnectionError: postgres://shop:{password}@db refused"
    with in_process(root) as agent:
        agent.call("record_error", error=error, solution="Start the database")
        agent.call("record_error", error="TypeError in totals")
        with pytest.raises(Refused, match="empty"):
            agent.call("record_error", error=" ")
    with in_process(root) as agent:
        agent.call("record_error", error=error)
        found = agent.call("search_errors", keyword="connection refused on port 5432")
    assert [(each["solution"], each["times"]) for each in found] == [("Start the database", 2)]
    assert not any(password.encode() in file.read_bytes() for file in (private_home / "lapse").iterdir())
