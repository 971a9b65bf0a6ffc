import re

import pytest

from dashboard.agent_sessions.pages import listing
from dashboard.agent_sessions.pages.comparison import measure
from dashboard.pages import tags
from tests.support.pages import text_of
from tests.support.story import Story


@pytest.fixture
def two(project_api):
    calm = Story(project_api, turns=2, title="Calm work", agent="first", time="2025-03-01T10:00:00Z")
    return calm, Story(project_api, title="Troubled work", agent="second")


@pytest.mark.parametrize(
    ("query", "titles"),
    [
        ("", ["Troubled", "Calm"]),
        ("sort=turns", ["Calm", "Troubled"]),
        ("q=cALM", ["Calm"]),
        ("q=%25", []),
        ("agent=first", ["Calm"]),
        ("show=critical", ["Troubled"]),
        ("show=live", ["Troubled"]),
    ],
)
def test_sessions_are_filtered_and_sorted(visitor, project, two, query, titles):
    assert re.findall(r"(\w+) work", text_of(visitor.get(f"/p/{project.pk}/sessions?{query}"))) == titles


def test_paging_shows_each_session_once(visitor, project):
    for number in range(listing.ROWS + 5):
        project.sessions.create(name=f"run-{number}", updated=project.created)
    pages = [text_of(visitor.get(f"/p/{project.pk}/sessions?page={page}")) for page in (1, 2)]
    assert sorted(map(int, re.findall(r"run-(\d+)", " ".join(pages)))) == list(range(listing.ROWS + 5))


def test_a_dismissed_finding_leaves_the_inbox_and_its_trends(visitor, project, story):
    inbox = f"/p/{project.pk}/findings"
    before = text_of(visitor.get(inbox))
    assert "violated constraint 1" in before
    assert re.search(r"Files that cost the most tokens.* docs/notes\.md", before)

    finding = story.finding("violated_constraint")
    assert visitor.submit(f"{story.url}/findings/{finding['id']}", verdict="maybe").status_code == 400
    visitor.submit(f"{story.url}/findings/{finding['id']}", verdict="dismissed")
    after = text_of(visitor.get(inbox))
    assert "broke a rule" not in after
    assert "violated constraint 1" not in after
    assert "broke a rule" in text_of(visitor.get(f"{inbox}?verdict=dismissed"))


def test_compare_sets_the_sessions_side_by_side(visitor, project, two):
    text = text_of(visitor.get(f"/p/{project.pk}/compare", params={"a": two[1].id, "b": two[0].id}))
    assert "Turns 6 2 −4" in text
    assert "Critical findings 1 0 −1" in text


@pytest.mark.parametrize(
    ("first", "second", "change"), [(200, 50, "−75%"), (0, 1_500, "+1.5k"), (None, 3, ""), (10_000, 10_001, "same")]
)
def test_a_change_is_a_share_where_there_is_one(first, second, change):
    assert measure("Tokens", first, second, tags.short).change == change


@pytest.mark.parametrize(
    ("label", "shown"),
    [
        ("read src/api/users.py:1-40", "read users.py:1-40"),
        ("curl https://example.com/a.html", "curl https://example.com/a.html"),
        ("git diff origin/main", "git diff origin/main"),
    ],
)
def test_only_files_lose_their_folders(label, shown):
    assert tags.file_names(label) == shown
