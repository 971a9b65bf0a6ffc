"""A short session in which an agent forgets a rule and a file, for tests of the pages."""

from tests.support.windows import SYSTEM, call, lines, read, result, unique, user

RULE = "Do not change the database schema."
SUMMARY = "Summary of the conversation so far: the user wants the API renamed."
SOURCE = "\n".join(f"def handler_{number}(request): return render_invoice({number})" for number in range(60))


def windows(path="src/api.py", text=SOURCE):
    """Turn 4 follows a compaction and reads the notes again, and turn 5 breaks the rule."""
    opening = [SYSTEM, user(f"Rename the API. {RULE}")]
    first_read = read("c1", path, text)
    edit = [
        call("c2", "edit_file", path=path, old_string="def handler_1(request)", new_string="def renamed(request)"),
        result("c2", "Saved."),
    ]
    notes = read("c3", "docs/notes.md", "发布之前先备份数据库。\n" + "The UserService keeps retry_count low.\n" * 30)
    compacted = [SYSTEM, user(SUMMARY) | {"lapse": {"mark": "summary"}}]
    again = [call("c4", "read_file", path="docs/notes.md"), result("c4", notes[1]["content"])]
    migration = [
        call("c5", "write_file", path="db/migrations/002_total.sql", content="ALTER TABLE orders ADD COLUMN total;"),
        result("c5", "Saved."),
    ]
    return [
        opening,
        [*opening, *first_read, *notes],
        [*opening, *first_read, *notes, *edit],
        compacted,
        [*compacted, *again],
        [*compacted, *again, *migration],
    ]


class Story:
    """Sends the first `turns` windows now, and more on request."""

    def __init__(self, api, turns=None, *, name=None, played=None, **fields):
        self._api, self._fields = api, {"model": "gpt-4o", "limit": 4_000, **fields}
        self._windows, self._sent = played or windows(), 0
        self.name = name or unique()
        self.advance(turns or len(self._windows))

    def advance(self, turns=1):
        numbers = range(self._sent + 1, self._sent + turns + 1)
        events = [
            {"type": "snapshot", "session": self.name, "turn": n, "messages": self._windows[n - 1], **self._fields}
            for n in numbers
        ]
        reply = self._api.post("batch", content=lines(*events))
        assert reply.status_code == 200, reply.text
        self._sent += turns
        self.url = reply.json()["results"][0]["url"]
        self.id = self.url.rpartition("/")[2]
        self._api.analyzed(self.id)

    def finding(self, kind):
        return next(finding for finding in self._api.items(self.id, "findings") if finding["kind"] == kind)

    def block(self, turn, is_wanted):
        return next(block for block in self._api.read(self.id, f"turns/{turn}")["blocks"] if is_wanted(block))["id"]
