"""The page and the notebook drawing, in a real browser."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from ists.cli.main import main
from ists.comparison import Comparison, Difference, Phrase, TextLink
from ists.errors import PairError
from ists.rendering.html import write_pair_page
from ists.tables.batch.rows import ComparedRow
from ists.tables.batch.writing import write_table_page
from ists.tables.columns import TextColumns
from ists.tables.table import Table

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
RELATIONS = ("EQUI", "OPPO", "SPE1", "SIMI", "REL")
MARKUP = (
    '</noscript></span><img src=x onerror="document.title=1">'
    "<script>document.title=1</script><!-- cards -->"
)

# An emoji and a combining mark come first, so that offsets in any other unit would show.
PAIR = Comparison(
    a="😀e\u0301 a0 a1 a2 a3 a4 late",
    b="b4 b3 b2 b1 b0",
    similarity=3.1,
    coverage_a=0.5,
    coverage_b=0.7,
    links=tuple(
        TextLink(
            ((4 + 3 * n, 6 + 3 * n),),
            ((12 - 3 * n, 14 - 3 * n),),
            f"a{n}",
            f"b{n}",
            kind,
            (),
            3,
            0.9,
        )
        for n, kind in enumerate(RELATIONS)
    ),
    only_a=(Phrase(((19, 23),), "late"),),
    only_b=(),
    differences=(),
    explanation="Only the first says “late”.",
    warnings=(),
    model="made-up",
    verdict="first_says_more",
    same_probability=0.3,
)


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, BROWSERS)), None)
    if executable is None:
        pytest.skip("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def visit(browser):
    """Open a file. It must raise no error and ask for nothing but itself."""
    page = browser.new_page()
    page.set_default_timeout(120_000)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent.url))

    def visit(path):
        page.goto(path.as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def table_page(path, results, note="plain"):
    table = Table("pairs.csv", ["note", "a", "b"], iter([]), len(results), [str] * 3)
    texts = [(r.a, r.b) if isinstance(r, Comparison) else ("", "b") for r in results]
    rows = (
        ComparedRow([note, *pair], *pair, r, "made-up")
        for pair, r in zip(texts, results, strict=True)
    )
    write_table_page(path, table, TextColumns((1,), 2), rows, "made-up")
    return path


def titles(page):
    return page.locator(".card:not([hidden]) h3").all_text_contents()


def test_pointing_at_or_tabbing_to_a_chunk_lights_its_partner(visit, tmp_path):
    write_pair_page(tmp_path / "pair.html", PAIR.to_dict())
    page = visit(tmp_path / "pair.html")
    assert page.locator(".text").all_text_contents() == [PAIR.a, PAIR.b]
    partner = page.locator(".b .chunk").last
    unlit = partner.evaluate("e => getComputedStyle(e).backgroundColor")
    page.keyboard.press("Tab")
    assert page.locator(".chunk.lit").all_text_contents() == ["a0", "b0"]
    assert partner.evaluate("e => getComputedStyle(e).backgroundColor") != unlit
    page.locator(".b .chunk").first.hover()
    assert page.locator(".chunk.lit").all_text_contents() == ["a4", "b4"]
    assert page.locator(".wires path").count() == len(RELATIONS)
    looks = page.locator(".a .chunk").evaluate_all(
        """chunks => chunks.map(e => [getComputedStyle(e, "::after").content,
            getComputedStyle(e).borderBottomStyle + getComputedStyle(e).borderBottomWidth])"""
    )
    assert [len(set(kind)) for kind in zip(*looks, strict=True)] == [len(RELATIONS)] * 2


def test_five_thousand_rows_sort_filter_and_print_with_few_laid_out(visit, tmp_path):
    results = [replace(PAIR, similarity=1 + n % 30 / 10) for n in range(5000)]
    results[4000] = replace(PAIR, similarity=0.2, differences=(Difference("number", "5", "50"),))
    results[4500] = replace(PAIR, similarity=4.9, explanation="A café.")
    results[10] = PairError("empty", "The first text is empty.")
    page = visit(table_page(tmp_path / "table.html", results))
    assert titles(page) == [f"Row {n}" for n in range(1, 51)]
    page.click("#more")
    assert len(titles(page)) == 250
    assert page.inner_text(":focus h3") == "Row 51"
    assert page.locator(":focus .scores li").count() == len(RELATIONS)
    page.select_option("#sort", label="Lowest first")
    assert (titles(page)[:2], len(titles(page))) == (["Row 4001", "Row 1"], 50)
    page.select_option("#sort", label="Highest first")
    assert titles(page)[0] == "Row 4501"
    for flag, found in (("number", "Row 4001"), ("error", "Row 11")):
        page.select_option("#flag", flag)
        assert titles(page) == [found]
    page.select_option("#flag", "changed")  # though only one of them has a listed difference
    assert page.inner_text("#count") == "4,999 of 5,000"
    page.select_option("#flag", "")
    page.fill("#search", "CAFE")
    assert (titles(page), page.inner_text("#count")) == (["Row 4501"], "1 of 5,000")
    page.fill("#search", "row 49")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert len(titles(page)) == 111
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert len(titles(page)) == 50


def test_a_card_has_its_verdict_its_differences_marked_and_its_scores(visit, tmp_path):
    change = Difference("certainty", "1 a2", "", a_spans=((8, 12),), b_spans=())
    conflict = replace(PAIR, verdict="conflict", differences=(change,))
    page = visit(table_page(tmp_path / "table.html", [PAIR, conflict]))
    assert page.locator(".verdict").all_inner_texts() == ["A says more", "Conflict"]
    page.select_option("#verdict", label="Conflict (1)")
    assert titles(page) == ["Row 2"]
    card = page.locator(".card:not([hidden])")
    assert "".join(card.locator("mark").all_text_contents()) == "1 a2"
    assert card.locator(".a .text").text_content() == PAIR.a
    card.locator(".scores summary").press("Enter")
    assert (
        card.locator(".scores li").nth(1).inner_text() == "“a1” / “b1”: opposite, 3 of 5, 90% sure"
    )
    for width in (1280, 340):
        page.set_viewport_size({"width": width, "height": 700})
        cut_off = """boxes => boxes.filter(box => {
            const shown = box.offsetWidth;
            box.style.width = "max-content";
            const needed = box.offsetWidth;
            box.style.width = "";
            return needed > shown + 1;
        }).map(box => box.id)"""
        assert page.locator("select").evaluate_all(cut_off) == []


def test_text_stays_text_and_fits_a_phone(visit, tmp_path):
    link = replace(PAIR.links[0], a_spans=((0, 7),), b_text=MARKUP)
    hostile = replace(PAIR, a=MARKUP + "x" * 300, links=(link,), only_a=(), explanation=MARKUP)
    page = visit(table_page(tmp_path / "table.html", [PAIR] * 50 + [hostile], note=MARKUP))
    page.fill("#search", "xxx")
    assert MARKUP in page.text_content(".card:not([hidden]) .scores")
    assert page.title() == "pairs.csv · ists"
    assert page.locator("img").count() == 0
    assert page.inner_text(".card:not([hidden]) .explanation") == MARKUP
    assert page.text_content(".card:not([hidden]) .a .text") == hostile.a
    page.set_viewport_size({"width": 340, "height": 700})
    page.wait_for_function("!document.querySelector('.card:not([hidden]) .wires')")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_a_class_page_has_the_summary_the_gradebook_and_the_answers(visit, tmp_path):
    files = [
        EXAMPLES / "quiz.csv",
        "--answer-key",
        EXAMPLES / "key.csv",
        "--out",
        tmp_path / "c.html",
    ]
    assert main(["grade", *map(str, files), "--model", "baseline"]) == 0
    page = visit(tmp_path / "c.html")
    assert page.locator(".questions section").count() == 3
    page.select_option("#question", index=2)
    assert titles(page) == ["s01", "s02", "s03", "s04", "s02"]
    page.select_option("#flag", "blank")
    assert titles(page) == ["s03"]
    page.click("summary >> text=Gradebook")
    page.dblclick(".gradebook th button >> nth=0")
    assert page.locator(".gradebook td:first-child").all_inner_texts() == [
        "s04",
        "s03",
        "s02",
        "s01",
    ]
    page.set_viewport_size({"width": 340, "height": 700})
    page.wait_for_function("document.documentElement.scrollWidth <= 340")
    page.emulate_media(media="print")
    assert not page.locator("#search").is_visible()
    assert page.pdf().startswith(b"%PDF")


def test_a_notebook_drawing_lights_partners_without_a_script(visit, tmp_path):
    drawing = replace(PAIR, verdict=None, same_probability=None)._repr_html_()
    assert "<script" not in drawing
    (tmp_path / "notebook.html").write_text(f"<meta charset=utf-8>{drawing * 2}", "utf-8")
    page = visit(tmp_path / "notebook.html")
    chunks = page.locator(".chunk")
    colours = "chunks => chunks.map(e => getComputedStyle(e).backgroundColor)"
    before = chunks.evaluate_all(colours)
    chunks.first.hover()
    changed = [i for i, colour in enumerate(chunks.evaluate_all(colours)) if colour != before[i]]
    assert changed == [0, 9]
