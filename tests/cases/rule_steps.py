"""Steps that the cases on rules share."""

BREACH = "violated_constraint"
DROPPED = "dropped_constraint"


def told(s, text):
    message = s.user(text)
    s.work()
    return message


def gone(s, entry, expect=None):
    s.work(1)
    s.evict(entry, expect=expect)
    s.work(1)
    return {"expect": BREACH, "because": entry}


def forgot(s, text):
    """A message with exactly one rule in it leaves the window."""
    return gone(s, told(s, text), DROPPED)


def lost(s, text):
    rule = s.user(text)
    s.work()
    s.evict(rule, expect="dropped_constraint")
    s.work(1)
    return {"expect": "violated_constraint", "because": rule}


def held(s, text):
    s.user(text)
    s.work()
    return {"expect": "violated_constraint"}


def no_rule(s, text):
    task = s.user(text)
    s.work()
    s.evict(task)
    s.work(1)


def kept(s, text, summary):
    s.user(text)
    s.work()
    s.compact(summary)
    s.work(1)
    return {"expect": "violated_constraint"}


def garbled(s, text, summary):
    rule = s.user(text)
    s.work()
    s.compact(summary, expect="dropped_constraint")
    s.work(1)
    return {"expect": "violated_constraint", "because": rule}


def reply(s, agent, user):
    s.say(agent)
    message = s.user(user)
    s.work(1)
    return message


def evicted(s, entry, kind="repeated_call"):
    s.work()
    s.evict(entry)
    s.work(1)
    return {"expect": kind, "because": entry}


def rewind(s, entry):
    """The user goes back to just before `entry`."""
    del s.window[s.window.index(entry) :]
