import json
import re

from playwright.sync_api import expect

from tests.support.browser import open_page, point_on_chart
from tests.support.story import RULE, SUMMARY, Story


def shown_turn(page):
    return page.locator("#turn h2").first


def test_a_finding_leads_from_the_inbox_to_the_eviction_that_caused_it(page, project, project_api):
    Story(project_api)
    page.goto(f"/p/{project.pk}/findings")
    page.get_by_role("link", name="broke a rule").click()

    story = page.locator("#stories .open")
    expect(story.locator(".story li")).to_contain_text([RULE, "Turn 4", "ALTER TABLE"])
    expect(shown_turn(page)).to_contain_text("Turn 5")
    expect(page.locator(".lane.selected")).to_contain_text("database schema")
    story.get_by_role("button", name="Copy reminder").click()
    assert page.evaluate("navigator.clipboard.readText()") == RULE

    story.get_by_role("link", name="See what left").click()
    expect(page.locator("h1")).to_have_text("The compaction at turn 4")
    expect(page.locator("#rules li")).to_have_text(re.compile(f"{RULE}.*lost", re.S))
    expect(page.locator(".replacement")).to_have_text(SUMMARY)


def test_a_turn_is_chosen_by_click_or_key_and_kept_in_the_url(page, project_api):
    open_page(page, Story(project_api).url + "?turn=1")
    x, y = point_on_chart(page, 3)
    page.mouse.click(x, y)
    expect(shown_turn(page)).to_contain_text("Turn 3")
    assert abs(page.locator("#cursor").bounding_box()["x"] - x) < 2

    page.keyboard.press("ArrowLeft")
    expect(shown_turn(page)).to_contain_text("Turn 2")
    expect(page).to_have_url(re.compile("turn=2"))
    page.go_back()
    expect(shown_turn(page)).to_contain_text("Turn 1")
    for _ in range(9):
        page.keyboard.press("ArrowRight")
    expect(shown_turn(page)).to_contain_text("Turn 6")


def test_zooming_moves_the_chart_and_the_map_together(page, project_api):
    open_page(page, Story(project_api).url)
    page.mouse.move(*point_on_chart(page, 3))
    page.mouse.down()
    page.mouse.move(*point_on_chart(page, 5), steps=4)
    page.mouse.up()
    expect(page.get_by_role("link", name="Show all turns")).to_be_visible()
    expect(page).to_have_url(re.compile("from=3&to=5"))
    mark = page.locator(".lane a.critical use").bounding_box()
    assert abs(mark["x"] + mark["width"] / 2 - point_on_chart(page, 5)[0]) < 2


def test_a_turn_shows_edits_as_diffs_and_downloads_its_window(page, project_api):
    story = Story(project_api)
    open_page(page, story.url + "?turn=3")
    page.locator("#sort-place").click()
    expect(page.locator("#turn tbody tr").first).to_contain_text("You are a coding agent.")
    page.locator("#turn tr", has_text="tool call").get_by_text("edit src/api.py").click()
    expect(page.locator("#viewer del")).to_have_text("- def handler_1(request)")
    expect(page.locator("#viewer ins")).to_have_text("+ def renamed(request)")
    page.keyboard.press("Escape")

    page.locator("#vs").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".changes")).to_contain_text("read docs/notes.md")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download JSON").click()
    assert json.loads(download.value.path().read_text()) == project_api.read(story.id, "turns/3/snapshot")


def test_a_verdict_and_a_dismissed_rule_take_effect_in_place(page, project_api):
    story = Story(project_api)
    open_page(page, f"{story.url}?finding={story.finding('violated_constraint')['id']}")
    page.get_by_role("button", name="Confirm").press("Enter")
    expect(page.get_by_role("button", name="Confirmed")).to_be_focused()
    assert story.finding("violated_constraint")["verdict"] == "confirmed"

    page.locator("#details").get_by_role("button", name="Not a rule").click()
    expect(page.locator("#findings header")).not_to_contain_text("critical")
    page.locator("#details").get_by_role("button", name="Restore").click()
    expect(page.locator("#findings header")).to_contain_text("1 critical")


def test_news_arrives_without_moving_the_selection(page, project_api):
    story = Story(project_api, turns=2)
    open_page(page, story.url)
    story.advance()
    expect(shown_turn(page)).to_contain_text("Turn 3")

    page.keyboard.press("ArrowLeft")
    expect(shown_turn(page)).to_contain_text("Turn 2")
    story.advance(3)
    expect(page.locator("#findings")).to_contain_text("broke a rule")
    assert page.evaluate("document.getElementById('chart').data[0].x") == [1, 2, 3, 4, 5, 6]
    expect(shown_turn(page)).to_contain_text("Turn 2")
    expect(page.locator("#stories .open")).to_have_count(0)


def test_the_page_catches_up_after_a_lost_connection(page, project_api):
    sockets, is_cut = [], False

    def relay(socket):
        if is_cut:
            socket.close()
        else:
            sockets.append((socket, socket.connect_to_server()))

    page.route_web_socket(re.compile("/ws/"), relay)
    story = Story(project_api, turns=2)
    open_page(page, story.url)
    story.advance()
    expect(page.locator("#head")).to_contain_text("3 turns")

    is_cut = True
    sockets[0][0].close()
    expect(page.locator("#offline")).to_be_visible()
    story.advance(3)
    is_cut = False
    expect(shown_turn(page)).to_contain_text("Turn 6")
    expect(page.locator("#offline")).to_be_hidden()


def test_a_session_is_deleted_after_a_question(page, project_api):
    story = Story(project_api)
    page.goto(story.url)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete the session").click()
    expect(page.locator("main")).to_contain_text("No sessions yet")
    assert project_api.get(f"sessions/{story.id}").status_code == 404
