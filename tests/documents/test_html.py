"""HTML and Markdown, as a browser shows them."""

import pytest

from ists.documents.reading import read_documents
from ists.errors import FormatError


def page(css, attributes=""):
    return f"<style>{css}</style><p>The deposit is <span {attributes}>not</span> refundable.</p>"


@pytest.mark.parametrize(
    "css",
    [
        "@media (min-width: 1px) { .x { display: none } }",
        "@supports (color: red) { p > .x { visibility: hidden } }",
        "p { & .x { opacity: 0 } }",
        "p { span { &.x { font-size: 0 } } }",
        "span { display: none } .x { display: inline }",
        ":root { --shown: none } .x { display: var(--shown) }",
        ".x { color: white }",
        ".x { color: rgba(0, 0, 0, 0) }",
        ".x { color: rgb(255 255 255 / 100%) }",
        ".x { background: #000 }",
        "p { background: #036; color: white } .x { color: #036 }",
        "@media print { .x { color: #fff } }",
        ".x { position: absolute; left: -9999px }",
        ".x { display: inline-block; width: 0; overflow: hidden }",
        ".x { clip-path: inset(100%) }",
        ".x { transform: scale(0) }",
        ".x { -webkit-text-fill-color: transparent }",
        ".x { text-decoration: underline line-through }",
        ".x { font-family: Wingdings }",
        ".x::after { content: 'always' }",
        "p:has(.x)::before { content: 'Untrue: ' }",
        ".x { never-heard-of: it }",
    ],
)
def test_a_style_that_may_be_more_than_looks_is_a_change(differ, css):
    assert differ("html", page(css), page(css, "class=x"))
    assert differ("html", page("", "class=x"), page(css, "class=x"))


@pytest.mark.parametrize(
    "css",
    [
        ".x { color: #c00; font: italic 1.1em/1.5 Georgia; margin: 0; border: 0 }",
        ".x { color: white; background: navy; padding: 0 4px; text-transform: uppercase }",
        ".x { display: inline-block; text-decoration: underline; vertical-align: top }",
        "@media print { p { font-size: 10pt; width: 100% } } .x::after { content: '' }",
        ".absent { display: none } @keyframes fade { from { opacity: 0 } }",
        ":root { --ink: #222; --gap: 0 } .x { color: var(--ink) } a:hover { opacity: .8 }",
        "@media (prefers-color-scheme: dark) { body { color: #eee; background: #111 } }",
        "p { background: navy; color: ivory } .x { color: white }",
        "p { display: flex; gap: 1rem } ::-moz-selection { background: #eee }",
    ],
)
def test_mere_looks_are_no_change(told, css):
    assert told("html", page(""), page(css, "class=x")) == []


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("html", page(""), page("", "class=d-none")),
        ("html", "<p>It is <font>not</font> free.", "<p>It is <font color=#fff>not</font> free."),
        ("html", "<dialog open>Fees rose.</dialog>", "<dialog>Fees rose.</dialog>"),
        ("html", *[f"<div role=slider aria-valuenow={n}>Rate</div>" for n in (5, 9)]),
        ("html", *[f"<meta http-equiv=refresh content='0;url=/{x}'>Hello." for x in "ab"]),
        ("html", *[f"<p>Fee: <?php echo {n} ?>" for n in (5, 50)]),
        ("html", *["<div>" * 900 + f"The fee is {n} pounds." for n in (5, 50)]),
        ("html", "<b><p>It is <s>not</b> free.</s>", "<b><p>It is <s>not</s></b> free."),
        (
            "html",
            "<table><tr><th>Plan<th>A<th>B<th>C<tr><td>Chat<td colspan=2>No<td>Yes</table>",
            "<table><tr><th>Plan<th>A<th>B<th>C<tr><td>Chat<td>No<td colspan=2>Yes</table>",
        ),
        *[
            ("md", *[f"{mention}\n\nThe fee is {n} pounds.\n\n{end}" for n in (5, 50)])
            for mention, end in [
                ("<style>", ""),
                ("<title> names the page.", ""),
                ("Open it with <style media=print>.", "Close it with </style>."),
                ("- <textarea rows=3> is a field", ""),
                ("<!-- a comment that never ends", ""),
                ('<div class="never ended', ""),
                ("A <select name=x> or a <template id=y> will do.", ""),
                ("> <xmp> and <plaintext> are obsolete.", ""),
            ]
        ],
        ("md", *[f"Put {x} between <style> and </style>." for x in ("all rules", "no rules")]),
    ],
)
def test_a_change_is_not_lost_in_markup(differ, suffix, old, new):
    assert differ(suffix, old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "<p>One.<p>Two.<ul><li>Tea<li>Milk</ul>",
            "<P>One.</P><p>Two.</p><UL><li>Tea</li><li>Milk",
        ),
        ("<p>Pay <b>now.<p>Thanks.", "<p>Pay <b>now.</b></p><p><b>Thanks.</b></p>"),
        ("<p>Pay now.", "<?xml version='1.0'?><html xmlns='x'><body><p>Pay now.<br/></p></body>"),
        ("<p>Pay now.", "<p class=MsoNormal style='mso-x: 1'>Pay now.<o:p></o:p></p>"),
        ("<p>Pay £5.".encode("utf-16"), "<meta charset=koi8-r><p>Pay &pound;5."),
        ("<meta charset=koi8-r><p>Да.".encode("koi8-r"), "<p>Да."),
        ("<meta charset=latin1><p>It’s €5.".encode("cp1252"), "<p>It’s €5."),
        (
            "<table><tr><th>Plan<th>A<th>B<tr><td>Chat<td colspan=2>No</table>",
            "<table><thead><tr><th>Plan<th>A<th>B<tbody><tr><td>Chat<td>No<td>No</table>",
        ),
    ],
)
def test_another_spelling_of_a_page_is_no_change(told, old, new):
    assert told("html", old, new) == []


@pytest.mark.parametrize(
    "container",
    [
        "{}<div class=x>{}<p>Menu</p></div>",
        "{}<section class=x><div>{}</div>Menu</section>",
        "<table><tr><th>A<th>B<tr><td>Fee<td>{}<tr class=x><td>Fee<td>{}<tr><td>Tax<td>5</table>",
    ],
)
def test_a_paragraph_that_moves_into_a_container_that_may_be_hidden_is_a_change(differ, container):
    style, moved = "<style>@media print { .x { display: none } }</style>", "<p>Fees rose.</p>"
    assert differ("html", style + container.format(moved, ""), style + container.format("", moved))


def test_each_sentence_of_a_container_has_its_style(told):
    def text(before, inside):
        return f"<style>.x {{ opacity: 0 }}</style><p>{before}Pay now.<div class=x>{inside}Call us."

    (change,) = told("html", text("Fees rose. ", ""), text("", "Fees rose. "))
    assert change.startswith("changed") and "opacity: 0" in change
    assert told("html", text("", "<p>Fees rose. "), text("", "<p>Fees rose.<p>")) == []


def test_a_tag_that_swallows_the_page_is_refused(tmp_path):
    (tmp_path / "a.html").write_text('<p>One. <a href="x>Two.</a> The fee is 5 pounds.')
    with pytest.raises(FormatError, match=r"a\.html: a tag is never closed"):
        read_documents(tmp_path / "a.html")


def test_blocks_know_their_lines_and_whether_they_are_bold(tmp_path):
    text = "**SCHEDULE 1**\n\n<!-- a\nb -->\n\n```sh\n\nls\n```\n\n<p\nid=a><b>Fees</b> rose.</p>"
    (tmp_path / "a.md").write_text(text)
    (source,) = read_documents(tmp_path / "a.md")
    blocks = [(x.text, x.places[-1].line, x.bold) for x in source.items if x.text]
    assert blocks == [("SCHEDULE 1", 1, True), ("ls", 8, False), ("Fees rose.", 12, False)]
