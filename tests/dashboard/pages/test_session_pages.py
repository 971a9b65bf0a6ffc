from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from dashboard.agent_sessions.pages.curve import MAX_POINTS, thin
from tests.support.pages import data_in, text_of
from tests.support.story import SOURCE, Story, windows
from tests.support.windows import SYSTEM, read, user


def test_the_chart_agrees_with_the_api(visitor, project_api):
    story = Story(project_api, usage={"prompt_tokens": 3_000})
    page = visitor.get(story.url)
    sources = data_in(page, "curve-data")["sources"]
    for place, turn in enumerate(project_api.items(story.id, "turns")):
        assert {name: tokens[place] for name, tokens in sources.items()} == {n: turn["by_source"][n] for n in sources}
        assert sum(tokens[place] for tokens in sources.values()) == 3_000
    assert "split is an estimate" in text_of(page)


@given(st.integers(0, 4_000), st.randoms(use_true_random=True))
def test_thinning_keeps_the_ends_and_the_extremes(length, random):
    sizes = [random.randrange(100_000) for _ in range(length)]
    places = thin(sizes)
    assert len(places) <= MAX_POINTS + 2
    assert places == sorted(set(places))
    if sizes:
        assert {sizes[0], sizes[-1], min(sizes), max(sizes)} <= {sizes[place] for place in places}


def test_a_past_session_opens_at_its_worst_finding(visitor, project_api):
    text = text_of(visitor.get(Story(project_api, time="2025-03-01T10:00:00Z").url))
    assert "Turn 5 ·" in text
    assert "After the compaction at turn 4 3 findings" in text
    assert "Rules in view 0 of 1" in text


def test_blocks_carry_remarks(visitor, story):
    assert "stale since turn 2" in text_of(visitor.get(f"{story.url}/turns/3"))
    assert "stale since" not in text_of(visitor.get(f"{story.url}/turns/2"))
    later = text_of(visitor.get(f"{story.url}/turns/5"))
    assert "read before, at turn 2" in later
    assert "keeps 0 of 1 rule" in later


def test_a_difference_runs_either_way(visitor, story, project_api):
    tokens = [turn["tokens"] for turn in project_api.items(story.id, "turns")]
    grown = tokens[4] - tokens[3]
    assert f"+{grown} entered, −0 left" in text_of(visitor.get(f"{story.url}/turns/5"))
    assert f"+0 entered, −{grown} left" in text_of(visitor.get(f"{story.url}/turns/4?vs=5"))


def test_odd_parameters_and_sessions_give_a_page(visitor, project, project_api, story):
    project_api.post("evictions", json={"session": "no turns", "turn": 1, "messages": [user("gone")]})
    project_api.post("snapshots", json={"session": "empty", "messages": []})
    project_api.post("snapshots", json={"session": "far", "turn": 999_999_999, "messages": [user("a\0b")]})
    urls = [session.get_absolute_url() for session in project.sessions.all()]
    pages = [*urls, *(f"{url}/what-if" for url in urls), f"{story.url}/turns/2", f"{story.url}/evictions/4"]
    pages += [f"/p/{project.pk}/{name}" for name in ("sessions", "findings", "compare", "search")]
    names = ["turn", "finding", "from", "to", "vs", "sort", "page", "q", "show", "agent", "a", "b", "kind", "days"]
    names += ["before", "policy", "budget"]
    for value in ("", "0", "9" * 18, "\0<é"):
        for page in pages:
            for headers in ({}, {"Lapse-Parts": "replay"}):
                assert visitor.get(page, params=dict.fromkeys(names, value), headers=headers).status_code == 200, page


def test_a_detectors_failure_is_shown(visitor, project, story):
    project.sessions.update(failures=[{"detector": "loop", "turn": 3, "error": "KeyError"}])
    assert "The loop detector failed at turn 3" in text_of(visitor.get(story.url))


def test_subagents_and_their_parent_link_to_each_other(visitor, project, project_api, story):
    child = Story(project_api, turns=1, parent=story.name, title="Look into the tests")
    assert "Look into the tests" in text_of(visitor.get(story.url))
    assert story.id in visitor.get(child.url).text
    visitor.submit(f"{story.url}/delete", subagents="on")
    assert not project.sessions.exists()


def test_what_if_replays_or_says_why_not(visitor, story):
    def replayed(**wanted):
        return visitor.get(f"{story.url}/what-if", params=wanted, headers={"Lapse-Parts": "replay"})

    roomy = replayed(policy="fifo", budget=8_000)
    assert "for 3 of 3 findings" in text_of(roomy)
    assert "memory = Memory(" in text_of(roomy)
    assert max(data_in(replayed(policy="fifo", budget=1_200), "curves")["replayed"]["tokens"]) <= 1_200
    assert "That budget is too small" in text_of(replayed(budget=3))


def test_the_number_of_queries_does_not_grow_with_the_data(visitor, project, project_api):
    client = Client(headers={"Host": "127.0.0.1"})
    client.force_login(visitor.user)

    def queries(steps):
        reads = [read(f"r{step}", f"src/file_{step % 3}.py", f"# {step % 3}\n{SOURCE}") for step in range(steps)]
        story = Story(project_api, played=[*windows(), *([SYSTEM, *pair] for pair in reads)])
        root, counts = f"/p/{project.pk}", []
        compare = f"{root}/compare?a={story.id}&b={story.id}"
        for page in (story.url, f"{story.url}/evictions/4", f"{root}/sessions", f"{root}/findings", compare):
            with CaptureQueriesContext(connection) as captured:
                assert client.get(page).status_code == 200
            counts.append(len(captured))
        return counts

    assert queries(6) == queries(90)
