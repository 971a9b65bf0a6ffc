import re
import subprocess

from playwright.sync_api import expect

from dashboard.accounts import links
from tests.support import log_samples
from tests.support.logs import encoded
from tests.support.story import Story


def test_a_link_signs_in_and_the_last_project_is_remembered(stranger, server, project):
    stranger.goto(f"/p/{project.pk}/sessions")
    expect(stranger.locator("h1")).to_have_text("Sign in")
    stranger.goto(links.create_link(links.operator(), server.url))
    stranger.locator(".menu summary").click()
    stranger.get_by_role("link", name=project.name).click()
    expect(stranger.locator("main")).to_contain_text("No sessions yet")

    stranger.goto("/")
    expect(stranger).to_have_url(re.compile(f"/p/{project.pk}/connect"))


def test_the_copied_snippet_works_and_its_snapshot_shows_live(page, project, project_api):
    page.goto(f"/p/{project.pk}/connect")
    expect(page.locator("#arrivals")).to_contain_text("Waiting for the first snapshot")
    page.get_by_role("button", name="Make a key").click()
    expect(page.locator("#key")).to_contain_text("lapse_")
    page.locator("#curl + button").click()
    subprocess.run(page.evaluate("navigator.clipboard.readText()"), shell=True, check=True, capture_output=True)
    expect(page.locator("#arrivals")).to_contain_text("Rename the API")

    project_api.post("snapshots", json={"messages": []})
    expect(page.locator("#arrivals .ledger")).to_contain_text(re.compile("422.*session", re.S))


def test_dropped_files_are_imported_or_explained(page, project):
    page.goto(f"/p/{project.pk}/connect")
    files = {"run.jsonl": encoded(log_samples.claude_code()), "notes.txt": b"Buy milk.\n"}
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
    )
    expect(page.locator("#uploads li")).to_contain_text(["Imported", "Not imported: line 1"])
    page.get_by_role("link", name="Open the session").click()
    expect(page.locator("#head")).to_contain_text("claude-code")
    expect(page.locator("#chart .barlayer .point").first).to_be_attached()


def test_search_says_when_a_text_was_in_the_window(page, project, project_api):
    Story(project_api)
    page.goto(f"/p/{project.pk}/sessions")
    page.keyboard.press("/")
    page.keyboard.type("备份")
    page.keyboard.press("Enter")
    expect(page.locator(".hit")).to_contain_text(["from turn 5 on", "for turns 2–3"])
    page.locator(".hit .excerpt").last.click()
    expect(page.locator("#viewer mark")).to_have_text("备份")
    page.locator("#viewer").get_by_role("link", name="turns 2–3").click()
    expect(page.locator("#turn h2").first).to_contain_text("Turn 2")


def test_the_list_shows_a_new_session_live(page, project, project_api):
    page.goto(f"/p/{project.pk}/sessions")
    Story(project_api, title="Fresh work")
    expect(page.locator("#sessions tbody tr")).to_contain_text(re.compile("Fresh work.*live.*1 critical", re.S))


def test_compare_follows_a_running_session(page, project, project_api):
    done, running = Story(project_api), Story(project_api, turns=2)
    page.goto(f"/p/{project.pk}/compare?a={done.id}")
    page.get_by_label("Session B", exact=True).select_option(running.id)
    expect(page.locator("#outcomes tr", has_text="Turns")).to_contain_text("−4")
    expect(page.locator("[data-side] .barlayer")).to_have_count(2)
    running.advance(4)
    expect(page.locator("#outcomes tr", has_text="Turns")).to_contain_text("same")
    assert page.evaluate("document.querySelectorAll('[data-side]')[1].data[0].x") == [1, 2, 3, 4, 5, 6]


def test_the_chosen_theme_outlasts_the_page(page, project):
    page.goto(f"/p/{project.pk}/sessions")
    page.locator("#theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.locator("#theme").click()
    expect(page.locator("html")).to_have_css("color-scheme", "light")
