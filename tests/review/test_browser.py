"""The real command, marked in a real browser."""

import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.classroom.test_page import pages
from tests.drawing.test_html import browser  # noqa: F401

MARKUP = "'</textarea><svg onload='alert(1)'><script>alert(2)</script>"
WHY = "Why do puddles dry up?"
ROWS = [
    ["student", WHY, "How many legs has an insect?"],
    ["S1", "😀 The sun heats the water.", "Six"],
    ["S10", f"Zebras {MARKUP}", "6"],
    ["S11", "The water evaporates.", "8"],
]
PATIENCE = 60_000


@pytest.fixture
def command(folder, save):
    """Start `ists review`, and give the process and its address."""
    save("class.csv", ROWS)
    running = []

    def command(*options):
        words = [
            "review",
            "class.csv",
            "--out",
            "grades.csv",
            "--no-browser",
            "--model",
            "baseline",
        ]
        process = subprocess.Popen(
            [sys.executable, "-m", "ists", *words, *options],
            stdout=subprocess.PIPE,
            text=True,
            # A runner in the background hands down a Ctrl-C that is ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        running.append(process)
        return process, re.search(r"http://127\.0\.0\.1:\d+/\S+", process.stdout.readline())[0]

    yield command
    for process in running:
        process.kill()
        process.communicate()


@pytest.fixture
def page(browser):  # noqa: F811
    """It must raise no error, and ask for nothing but its own server."""
    page = browser.new_page()
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.close()
    assert not faults


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("body:not([aria-busy=true])")


def test_from_no_key_to_the_gradebook_by_keyboard_through_a_kill(command, page, records):
    process, address = command()
    page.goto(address)
    page.keyboard.type("The sun heats the water.")
    page.fill("[name=marks]", "1")
    page.click("[data-edit=point]")
    page.keyboard.type("The water evaporates.")
    press(page, "Control+Enter")
    page.wait_for_selector("#open")
    press(page, "/", *"sun", "Enter")
    assert page.locator("#open mark.covered").first.inner_text().startswith("sun heats")
    press(page, *"1.5c", *"Good", "Enter")
    expect(page.locator("#said")).to_have_text("Saved 1.5 marks.")
    page.click("#side a")
    page.click("#left >> text=Zebras")
    expect(page.locator(".answer")).to_have_text(ROWS[2][1])
    assert not page.locator("#view svg, #view script").count()
    suggested = page.input_value("#open [name=marks]")
    press(page, "2", "Enter", "u")
    expect(page.locator("#open [name=marks]")).to_have_value(suggested)
    press(page, "Enter")

    process.kill()
    process.wait()
    press(page, "c", *"Draft", "Enter")
    expect(page.locator("#failure")).to_contain_text("Not saved")
    expect(page.locator("[name=comment]")).to_have_value("Draft")
    page.fill("[name=comment]", "")

    process, address = command()
    page.goto(address)
    expect(page.locator("#done a > b")).to_have_text(["1.5", suggested])
    press(page, "f", "Enter")
    assert [row["total"] for row in records("grades-gradebook.csv")][:2] == ["1.5", suggested]
    process.send_signal(signal.SIGINT)
    assert process.wait() == 0


def test_on_a_phone_with_a_second_tab_and_on_paper(start, save, page):
    key = [["question", "reference", "marks"], [WHY, "It evaporates.", 2], [ROWS[0][2], "6", 1]]
    tab = start(save("class.csv", ROWS), "--answer-key", save("k.csv", key))
    page.set_viewport_size({"width": 360, "height": 720})
    for path in ("key", "finish", "sheets", "", f"?q={tab.question(2)}&find=Six"):
        page.goto(tab.address + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    press(page, "t", "t", "Enter")
    expect(page.locator("#open > header > b")).to_have_text("S1")

    tab.mark("Six", "0", number=2)
    press(page, "c", *"Mine", "Enter")
    expect(page.locator("#failure")).to_contain_text("another tab")
    expect(page.locator("#open [name=marks]")).to_have_value("0")
    page.click(".quick >> text=0.5")
    expect(page.locator("#said")).to_have_text("Saved 0.5 marks.")

    page.goto(tab.address + "sheets")
    assert pages(page) == 3
    page.select_option("#sheet-for", "S1")
    expect(page.locator(".sheet")).to_have_count(1)
    page.emulate_media(media="print")
    printed = page.inner_text("body")
    assert printed.startswith("S1\n") and "Your teacher: Mine" in printed
    assert not re.search("S10|S11|Zebras|marked|to check|Undo", printed)
    assert pages(page) == 1
