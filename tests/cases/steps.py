"""Steps that the cases on edits and calls share. Those that lose something return what is due if it is missed."""


def gone(s, *entries, kind="repeated_call"):
    s.work()
    s.evict(*entries)
    s.work(1)
    return {"expect": kind, "because": entries[0]}


def edit_gone(s, *entries):
    return gone(s, *entries, kind="reverted_edit")


def forgot(s, task, path, old, new, summary=None):
    s.user(task)
    edit = s.edit(path, old, new)
    if not summary:
        return edit_gone(s, edit)
    s.work()
    s.compact(summary)
    s.work(1)
    return {"expect": "reverted_edit", "because": edit}


def rows(template, first, last):
    return "".join(template.replace("#", str(n)) + "\n" for n in range(first, last + 1))


def drop_result(s, entry):
    """Keep a call but lose its result message, from the next turn on."""
    event = s._event

    def is_result(message):
        block = message["content"][0] if isinstance(message["content"], list) else {}
        return entry.call_id in (message.get("tool_call_id"), block.get("tool_use_id"))

    s._event = lambda messages, **rest: event(messages=[m for m in messages if not is_result(m)], **rest)
    s._remove([], "orphaned_result")
