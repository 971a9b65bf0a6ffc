import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.search.excerpts import highlight, needles_of
from dashboard.search.query import HITS, SESSIONS_PER_HIT
from tests.support.story import Story
from tests.support.windows import unique, user


def hits(api, query, **more):
    return api.get("search", params={"q": query, **more}).raise_for_status().json()["items"]


def test_words_identifiers_phrases_and_chinese_are_found(project_api):
    Story(project_api, turns=3)
    found = ("UserService", "userserv", "service", "retry_count", "备份", "数据库", "库", '"keeps retry"', "low KEEPS")
    for query in found:
        assert [hit["label"] for hit in hits(project_api, query)] == ["read docs/notes.md"], query
    for query in ('"retry keeps"', "份备", "UserService handler_1", "*", '"', "NEAR(a b) OR", "it's' & !"):
        assert hits(project_api, query) == [], query


def test_a_hit_names_the_turns_in_which_it_was_in_the_window(project_api):
    story = Story(project_api)
    [hit] = hits(project_api, '"database schema"')
    assert [(place["session"], place["turns"]) for place in hit["places"]] == [(story.name, [{"first": 1, "last": 3}])]


def test_a_reply_is_found_once_before_and_after_a_window_shows_it(project_api):
    reply = {"role": "assistant", "content": "The flux capacitor is loose."}
    project_api.post("snapshots", json={"session": "s", "messages": [user("Why?")], "response": reply})
    assert [hit["places"][0]["turns"] for hit in hits(project_api, "capacitor")] == [[]]
    copy = {"role": "assistant", "content": [{"type": "text", "text": reply["content"]}]}
    project_api.post("snapshots", json={"session": "s", "messages": [user("Why?"), copy]})
    project_api.analyzed("s")
    assert [hit["places"][0]["turns"] for hit in hits(project_api, "capacitor")] == [[{"first": 2, "last": None}]]


def test_search_stays_within_the_project_or_session(api, project_api):
    word = unique("word")
    names = [Story(project_api, played=[[user(word)]]).name for _ in range(SESSIONS_PER_HIT + 2)]
    [hit] = hits(project_api, word)
    assert [place["session"] for place in hit["places"]] == names[::-1][:SESSIONS_PER_HIT]
    assert hit["other_sessions"] == 2
    assert [place["session"] for place in hits(project_api, word, session=names[0])[0]["places"]] == names[:1]
    assert hits(api, word) == []


def test_following_next_gives_every_hit_once(project_api):
    texts = [f"needle number {number}" for number in range(2 * HITS + 3)]
    Story(project_api, played=[[user(text) for text in texts]])
    found, url = [], "search?q=needle"
    while url:
        page = project_api.get(url).json()
        found, url = found + [hit["excerpt"] for hit in page["items"]], page["next"]
    assert sorted(found) == sorted(texts)


@pytest.mark.parametrize("query", ["", "x" * 201])
def test_a_bad_query_names_its_field(project_api, query):
    assert project_api.get("search", params={"q": query}).json()["field"] == "q"


@given(st.text("ab (\\\n数"), st.text('ab (\\"数'))
def test_highlighting_keeps_the_text(text, query):
    assert "".join(piece.text for piece in highlight(text, needles_of(query))) == text
