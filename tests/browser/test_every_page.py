import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser import open_page, point_on_chart
from tests.support.story import SOURCE, Story, windows

AXE = Axe()
MARKUP = '<i class="planted">x</i><img src=x>'


def addresses(project, story):
    root, block = f"/p/{project.pk}", story.block(2, lambda block: block["source"] == "file")
    return [
        *(f"{root}/{name}" for name in ("sessions", "findings", "connect", "search?q=handler")),
        f"{root}/compare?a={story.id}&b={story.id}",
        *(f"{story.url}/{name}" for name in ("turns/3", "evictions/4", f"blocks/{block}", "what-if")),
        f"{story.url}?finding={story.finding('violated_constraint')['id']}&turn=3",
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 375)])
def test_pages_are_accessible_and_fit_the_screen(page, project, project_api, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    others = [f"/p/{project.pk}/{name}" for name in ("alerts", "alerts/new", "settings")]
    for address in (*others, *addresses(project, Story(project_api))):
        open_page(page, address)
        violations = AXE.run(page).response["violations"]
        serious = [(v["id"], v["nodes"][0]["html"]) for v in violations if v["impact"] in ("serious", "critical")]
        assert serious == [], address
        assert page.evaluate("document.documentElement.scrollWidth") <= width, address


def test_markup_in_messages_names_and_paths_stays_text(page, project, project_api):
    played = windows(path=f"src/{MARKUP}.py", text=f"</pre></script>{MARKUP} {SOURCE}")
    played[-1][-2]["tool_calls"][0]["function"]["arguments"] = (
        '{"path": "db/migrations/<img src=x>.sql", "content": "ALTER TABLE orders ADD COLUMN total;"}'
    )
    story = Story(project_api, name=MARKUP, played=played, title=MARKUP, agent=MARKUP, model=MARKUP, tags=[MARKUP])
    project_api.post("evictions", json={"session": MARKUP, "turn": 4, "reason": MARKUP, "messages": []})
    project_api.analyzed(story.id)
    for address in addresses(project, story):
        open_page(page, address)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main .planted, main img")).to_have_count(0)

    page.mouse.move(*point_on_chart(page, 5, project_api.read(story.id, "turns/5")["tokens"]))
    expect(page.locator("#tip")).to_contain_text("<img src=x>")
    expect(page.locator("#tip img")).to_have_count(0)
