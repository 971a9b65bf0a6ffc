"""Text as SQLite's full-text search should see it: getUserById and get_user_by_id are the same four words."""

import re

TOKENIZER = "porter unicode61"
MAX_QUERY_WORDS = 24

# Chinese, Japanese and Korean have no spaces to split at, so each character is a word and a query is a phrase.
_WORD = re.compile(r"[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-z])|\d+|[^\W\d_A-Za-z\u2e80-\uffff]+|[^\W_]")
_CAMEL_CASE = re.compile(r"(?<![A-Za-z])[A-Z]*+[a-z]++[A-Z][A-Za-z]*+")
_IDEOGRAPHS = re.compile(r"[\u2e80-\ud7af]{2,}")
_FILLER = frozenset(
    "a add all an and are as at be by can change code do file files fix for from has have how in into is it make "  # noqa: SIM905
    "need new not of on or our please should so that the their then this to use we when where with".split()
)


def words(text: str) -> str:
    return " ".join(_WORD.findall(text))


def searchable(text: str) -> str:
    """Its words, then its camel-case names whole, for those who type `keyerror`."""
    return " ".join((words(text), *dict.fromkeys(_CAMEL_CASE.findall(text))))


def all_of(keyword: str) -> str:
    """A query for texts that hold every word; the last part of each may be a word's beginning."""
    return " AND ".join(f"{phrase}*" if len(phrase) > 4 else phrase for phrase in _phrases(keyword.split()))


def any_of(sentence: str) -> str:
    """A query for texts that share some telling word with a sentence."""
    pairs = [run[at : at + 2] for run in _IDEOGRAPHS.findall(sentence) for at in range(len(run) - 1)]
    plain = [word for word in re.findall(r"\w+", _IDEOGRAPHS.sub(" ", sentence)) if word.lower() not in _FILLER]
    return " OR ".join(_phrases([*plain, *pairs]))


def _phrases(parts: list[str]) -> list[str]:
    return [*dict.fromkeys(f'"{phrase.lower()}"' for part in parts if (phrase := words(part)))][:MAX_QUERY_WORDS]
