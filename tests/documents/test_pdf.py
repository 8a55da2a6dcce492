"""Small PDF files, written by hand so that each differs from its twin in one way."""

from io import BytesIO

import pytest
from pypdf import PdfWriter

TEXT = "BT/F 12 Tf 72 600 Td(The deposit is not refundable.)Tj 0 -16 Td(See the price list.)Tj ET "
REFLOWED = TEXT.replace("600", "500").replace("the price", "the)Tj 0 -16 Td(price")
COVER = "1 g 149 {} 19 13 re f "
LAYER = "/OC/L BDC BT/F 12 Tf 72 560 Td(Fees are waived.)Tj ET EMC"
LINK = "<</Subtype/Link/Rect[110 580 170 596]{}>>"
FIELD = "<</Subtype/Widget/FT/Tx/T(fee)/V(50)/Rect[300 580 380 596]{}>>"
SCRIPT = "<</S/JavaScript/JS(fee = {})>>"


def pdf(*pages, annotations="", root="", page=""):
    """The first page is object 4, the second 6, and the one layer is object 3."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{root}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/OCG/Name(L)>>",
    ]
    font = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/Properties<</L 3 0 R>>"
    for n, content in enumerate(pages):
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {5 + 2 * n} 0 R"
            f"/Resources<<{font}>>/Annots[{'' if n else annotations}]{page}>>",
            f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
        ]
    file, table = "%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for n, body in enumerate(objects, start=1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{n} 0 obj\n{body}\nendobj\n"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return (file + table + trailer).encode()


def lines(*texts, top=600, x=72):
    return f"BT/F 12 Tf {x} {top} Td" + " 0 -16 Td".join(f"({t})Tj" for t in texts) + " ET "


def layers(state):
    return f"/OCProperties<</OCGs[3 0 R]/D<</{state}[3 0 R]>>>>"


def report(heads, per_page=4, foot="Page {}", head_at=740):
    birds = ("Owls", "Crows", "Gulls", "Larks", "Wrens", "Terns", "Rooks", "Swans")
    body = [f"{bird} {verb}." for verb in ("nest in spring", "feed at dawn") for bird in birds]
    return [
        lines(head, top=head_at)
        + lines(*body[n * per_page : (n + 1) * per_page], top=head_at - 60)
        + lines(foot.format(n + 1), top=140)
        for n, head in enumerate(heads)
    ]


CHANGED = {
    "covered, on a page that was set anew": (pdf(TEXT), pdf(REFLOWED + COVER.format(497))),
    "blacked out": (pdf(TEXT), pdf(TEXT + "0 g 147 597 23 14 re f")),
    "half covered": (pdf(TEXT), pdf(TEXT + "1 g 170 597 12 13 re f")),
    "half covered, above a rewording": (
        pdf(TEXT),
        pdf(TEXT.replace("the price list", "the list of prices") + "1 g 170 597 12 13 re f"),
    ),
    "white": (pdf(TEXT), pdf(TEXT.replace(" not", " )Tj 1 g(not)Tj 0 g("))),
    "not painted": (pdf(TEXT), pdf(TEXT.replace(" not", " )Tj 3 Tr(not)Tj 0 Tr("))),
    **{
        f"white, turned by {angle} and set anew": (
            pdf(f"{matrix} cm {TEXT}"),
            pdf(f"{matrix} cm " + REFLOWED.replace(" not", " )Tj 1 g(not)Tj 0 g(")),
        )
        for angle, matrix in ((90, "0 1 -1 0 700 0"), (180, "-1 0 0 -1 612 792"))
    },
    "an unseen watermark was edited": tuple(
        pdf(f"{TEXT}BT/F 60 Tf 3 Tr .7 .7 -.7 .7 200 200 Tm({x})Tj ET") for x in ("DRAFT", "VOID")
    ),
    "clipped": (pdf(TEXT), pdf("0 596 612 200 re W n " + TEXT)),
    "cropped": (pdf(TEXT), pdf(TEXT, page="/CropBox[0 597 612 792]")),
    "crossed out aslant": (pdf(TEXT), pdf(TEXT + "149 598 m 168 610 l S")),
    "boxed": (pdf(TEXT), pdf(TEXT + "70 580 110 15 re S")),
    "a layer is off": (pdf(TEXT + LAYER, root=layers("ON")), pdf(TEXT + LAYER, root=layers("OFF"))),
    "a light is red": tuple(pdf(TEXT + f"{x} rg 250 598 9 9 re f") for x in ("0 .5 0", "1 0 0")),
    "a tick moved along": tuple(
        pdf(TEXT + f"{x} 602 m {x + 3} 598 l {x + 9} 608 l S") for x in (300, 400)
    ),
    "a link launches": tuple(
        pdf(TEXT, annotations=LINK.format(f"/A<</S/Launch/F({x}.exe)>>")) for x in "ab"
    ),
    "a link does more": tuple(
        pdf(TEXT, annotations=LINK.format(f"/A<</S/URI/URI(https://a.org){x}>>"))
        for x in ("", "/Next" + SCRIPT.format(1))
    ),
    "a link leads to another page": tuple(
        pdf(TEXT, lines("Old prices."), lines("New prices."), annotations=LINK.format(x))
        for x in ("/Dest[6 0 R/Fit]", "/Dest[8 0 R/Fit]")
    ),
    "a form goes elsewhere": tuple(
        pdf(TEXT, annotations=FIELD.format(f"/A<</S/SubmitForm/F(https://{x}.org)>>")) for x in "ab"
    ),
    "a field is hidden": tuple(pdf(TEXT, annotations=FIELD.format(f"/F {x}")) for x in (4, 2)),
    "a script on opening": tuple(pdf(TEXT, root="/OpenAction" + SCRIPT.format(x)) for x in (1, 2)),
    "a page's script": tuple(pdf(TEXT, page=f"/AA<</O{SCRIPT.format(x)}>>") for x in (1, 2)),
    "heads changed places": tuple(
        pdf(*report([x, x, y, y])) for x, y in (("Public", "Secret"), ("Secret", "Public"))
    ),
    "a head was edited": tuple(pdf(*report([f"Fee: {x} pounds"] * 4)) for x in (5, 50)),
    "serial numbers": tuple(pdf(*report(["Birds"] * 4, foot=x)) for x in ("No. 10{}", "No. 20{}")),
}
UNCHANGED = {
    "set anew": (pdf(TEXT), pdf(REFLOWED)),
    "turned and set anew": tuple(pdf(f"0 1 -1 0 700 0 cm {x}") for x in (TEXT, REFLOWED)),
    "rounded otherwise": (pdf(TEXT), pdf(TEXT.replace("72 600", "72.1 600.1"))),
    "on white": (pdf(TEXT), pdf("1 g 0 0 612 792 re f 0 g " + TEXT)),
    "shaded": (pdf(TEXT), pdf(".93 g 60 570 400 50 re f 0 g " + TEXT)),
    "white on a band, set anew": tuple(
        pdf(f"0 g 60 400 400 220 re f 1 g {x}") for x in (TEXT, REFLOWED)
    ),
    "opens at another zoom": (pdf(TEXT), pdf(TEXT, root="/OpenAction[4 0 R/Fit]")),
    "a link follows its place": tuple(
        pdf(
            TEXT,
            lines("Prices rose.", top=y),
            annotations=LINK.format(f"/Dest[6 0 R/FitH {y + 12}]"),
        )
        for y in (600, 300)
    ),
    "wide margins, fewer pages": (
        pdf(*report(["Birds"] * 4)),
        pdf(*report(["Birds"] * 2, 8, head_at=600)),
    ),
    "one page became four": (pdf(*report(["Birds"], 16)), pdf(*report(["Birds"] * 4))),
    "pages got numbers": tuple(pdf(*report(["Birds"] * 4, foot=x)) for x in ("", "- {} -")),
    "a numbered foot": tuple(
        pdf(*report(["Birds"] * n, 16 // n, f"Field notes | Page {{}} of {n}")) for n in (2, 4)
    ),
}


@pytest.mark.parametrize("case", CHANGED)
def test_what_a_reader_would_see_or_trigger_is_a_change(differ, case):
    assert differ("pdf", *CHANGED[case]) and differ("pdf", *CHANGED[case][::-1])


@pytest.mark.parametrize("case", UNCHANGED)
def test_layout_is_no_change(told, case):
    assert told("pdf", *UNCHANGED[case]) == []


@pytest.mark.parametrize("case", CHANGED)
def test_a_copy_that_another_program_saved_is_the_same(told, case):
    writer = PdfWriter(clone_from=BytesIO(CHANGED[case][1]))
    for page in writer.pages:
        page.compress_content_streams()
    writer.write(saved := BytesIO())
    assert told("pdf", CHANGED[case][1], saved.getvalue()) == []


def test_odd_annotations_do_not_stop_the_reading(told):
    loop = "/A<</S/ResetForm/Fields[4 0 R 1 0 R]/Next null>>"
    odd = "null " + "".join(LINK.format(x) for x in (loop, "/A null", "/Dest[]", "/Dest(gone)"))
    assert told("pdf", *[pdf(TEXT, annotations=odd)] * 2) == []


def test_a_page_that_was_turned_means_the_same(differ):
    assert not differ("pdf", pdf(TEXT), pdf(TEXT, page="/Rotate 90"))


def test_what_looks_different_is_told_at_its_sentence(between, tmp_path):
    for name, content in (("old", TEXT), ("new", TEXT + "1 g 118 581 9 13 re f")):
        (tmp_path / name).write_bytes(pdf(lines("Terms."), content))
    (change,) = between(tmp_path / "old", tmp_path / "new").changes
    assert (change.b_text, change.b_page) == ("See the price list.", 2)
    assert [difference.kind for difference in change.differences] == ["unread"]
