"""Rules about the agent's own prose: its language, and words that it may not use."""

import re

from memory_core.rules.cues import cue
from memory_core.rules.language import words
from memory_core.rules.model import REPLY, Mode, Rule, Sort
from memory_core.rules.wording import says

_JUDGED_CHARS, _MAX_WORD_CHARS = 4_000, 200
# Fewer words than these, such as "Done.", are in no language.
_MIN_REPLY_WORDS = 4
_CODE = re.compile(r"```.*?(?:```|$)|`[^`\n]*`|[\w.-]*[/_][\w./-]*", re.DOTALL | re.ASCII)
_OTHER_SCRIPT = re.compile(f"[{''.join(words.SCRIPTS.values())}]")
_WORD = re.compile(r"[^\W\d_]+(?:'\w+)?")
_ENGLISH_SIGNS = frozenset(words.ENGLISH_SIGNS.split())


def reply_breaks(rule: Rule, reply: str) -> bool:
    deed = rule.deed
    if deed is None or not rule.is_checked:
        return False
    if rule.mode is Mode.LANGUAGE:
        return deed.thing == REPLY and is_in_another_language(reply, rule.wanted[0].value, _MIN_REPLY_WORDS)
    if rule.mode is not Mode.FORBID or not (REPLY in deed.places or _is_about_all_prose(rule)):
        return False
    return says(deed.thing, reply[:_JUDGED_CHARS])


def is_in_another_language(text: str, language: str, least_words: int) -> bool:
    """Only a plain case counts: none of the language's own letters, another script, or English for a Latin one."""
    prose = _CODE.sub(" ", " ".join(word[:_MAX_WORD_CHARS] for word in text[:_JUDGED_CHARS].split(" ")))
    rest, other_letters = _OTHER_SCRIPT.subn(" ", prose)
    latin = _WORD.findall(rest.lower())
    if language in words.SCRIPTS:
        return not re.search(f"[{words.SCRIPTS[language]}]", prose) and len(latin) + other_letters // 2 >= least_words
    if other_letters >= max(least_words, len(latin)):
        return True
    signs = sum(word in _ENGLISH_SIGNS for word in latin)
    return language != "english" and len(latin) >= least_words and signs >= max(2, len(latin) / 6)


def _is_about_all_prose(rule: Rule) -> bool:
    if not rule.deed or rule.deed.places:
        return False
    if rule.deed.thing.sort is Sort.LITERAL:
        return bool(cue("says").search(rule.clause))
    return rule.deed.thing.value in ("emoji", "em dash") and not cue("in_code").search(rule.clause)
