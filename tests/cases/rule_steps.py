"""Steps that the cases on rules share."""

from functools import partial

from script import CASES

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


def edit(path, old="x = 1", new="x = 2"):
    return "edit", path, old, new


def write(path, content="x = 1\n"):
    return "write", path, content


def read(path):
    return "read", path, f"# {path}\n"


def say(text):
    return "say", text


def act(s, step, **outcome):
    """A step is a shell command, or what one of the four functions above returns."""
    name, *arguments = ("shell", step, f"output of turn {s.turn}") if isinstance(step, str) else step
    getattr(s, name)(*arguments, **outcome)


def tabled(rows):
    """Makes a case of each variant in a table. A row is what its variants share, and then the variants."""

    def register(play):
        for subject, (shared, *variants) in rows.items():
            for number, variant in enumerate(variants, 1):
                CASES[f"{play.__name__}_{subject}_{number}"] = partial(_play_variant, play, shared, variant)
        return play

    return register


def _play_variant(play, shared, variant, s):
    play(s, shared, variant)
