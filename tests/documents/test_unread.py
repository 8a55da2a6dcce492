"""Change anything in a file that is not formatting or bookkeeping, and `diff` reports it."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

import ists
from ists.documents.diffing import diff_sources
from ists.documents.reading import read_documents

# Every word that begins with "q" is changed in turn.
HTML = """<!doctype html><title>qa</title><meta name=description content=qb><!-- qc -->
<style>.x::after { content: "qd" } .y { display: none }</style><script>let a = "qe"</script>
<h1 title=qf>qg</h1><p class=x>qh <a href=qi>qj</a> <del>qk</del> <span class=y>ql <img src=qm>
</span><img src=qn alt=qo> <sup>qp</sup> <code>qq</code> <my-price amount=qr>qs</my-price> <qt>
<form action=qu><input value=qv placeholder=qw><input type=hidden value=qx><textarea>qy</textarea>
<select><option value=qz>qaa<option>qab</select><input type=radio value=qac></form>
<table><caption>qad</caption>qae<tr><th>qaf<th>qag<tr data-x=qah><td>qai<td><a href=qaj>b</a>
<tr hidden><td>qak</table><pre>qal <a href=qam>c</a></pre><svg><path d=qan /><text>qao</text></svg>
<math><mi>qap</mi></math><iframe src=qaq></iframe><template>qar</template><noscript>qas</noscript>
<dl><dt>qat<dd>qau</dl><details><summary>qav</summary>qaw</details></body></html>qax"""
MARKDOWN = """---\ntitle: qa\n---\n# qb\n\n[qc](qd "qe") ![qf](qg) ~~qh~~ `qi` <qj> [x][y][^1]

[y]: qk\n[y]: ql\n[unused]: qm\n[^1]: qn [z](qo)\n[^2]: qp

```qq\nqr\n```\n\n    qs\n\n<!-- qt -->

| qu | qv |\n|-|-|\n| qw | qx | qy |\n\n> - qz\n\n<div title="qaa">qab</div>\n\n<https://qac.org>"""
SPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships" xmlns:v="v"'
)
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
PARAGRAPHS = """<w:r><w:t>qa</w:t></w:r><w:del><w:r><w:delText>qb</w:delText></w:r></w:del>
<w:r><w:rPr><w:vanish/></w:rPr><w:t>qc</w:t></w:r><w:ins><w:r><w:t>qd</w:t></w:r></w:ins>
<w:hyperlink r:id="{link}"><w:r><w:t>qe</w:t></w:r></w:hyperlink><w:novel w:val="qf">qg</w:novel>
<w:fldSimple w:instr="MERGEFIELD qh"><w:r><w:t>qi</w:t></w:r></w:fldSimple>
<w:sdt><w:sdtPr><w:listItem w:value="qj"/></w:sdtPr><w:sdtContent><w:r><w:t>qk</w:t></w:r></w:sdtContent></w:sdt>
<m:oMath><m:nary><m:naryPr><m:chr m:val="ql"/></m:naryPr><m:e><m:t>qm</m:t></m:e></m:nary></m:oMath>
<w:r><w:pict><v:shape><w:txbxContent><w:p><w:r><w:t>qn</w:t></w:r></w:p></w:txbxContent></v:shape></w:pict></w:r>
<w:r><w:drawing><v:relIds r:dm="{diagram}"/></w:drawing><w:footnoteReference w:id="1"/></w:r>"""  # noqa: E501


def word_file():
    document = docx.Document()

    def related(kind, xml):
        name, package = PackURI(f"/word/{kind}.xml"), document.part.package
        return document.part.relate_to(
            Part(name, "text/xml", xml.encode(), package), RELATIONS + kind
        )

    note = '<w:footnote w:id="{}"><w:p><w:r><w:t>{}</w:t></w:r></w:p></w:footnote>'
    related("footnotes", f"<w:f {SPACES}>{note.format(1, 'qo')}{note.format(2, 'qp')}</w:f>")
    related("novelty", "<a>qq</a>")
    link = document.part.relate_to("https://qr.org", RELATIONS + "hyperlink", is_external=True)
    text = PARAGRAPHS.format(link=link, diagram=related("diagramData", "<a><t>qs</t></a>"))
    for line in text.splitlines():
        document.element.body.insert(0, parse_xml(f"<w:p {SPACES}>{line}</w:p>"))
    document.add_comment(document.add_heading("qt").runs, text="qu")
    for cell, words in zip(document.add_table(1, 2).rows[0].cells, ("qv", "qw"), strict=True):
        cell.text = words
    document.sections[0].header.paragraphs[0].text = "qx"
    document.save(saved := BytesIO())
    with ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist() if "styles" not in name}


def zipped(members):
    with ZipFile(saved := BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def each_changed(content):
    for word in re.finditer(rb"(?<![\w:])qa?[a-z]\b", content):
        yield word[0], content[: word.end()] + b"z" + content[word.end() :]


@pytest.fixture
def is_seen(tmp_path):
    quick = ists.load("baseline")  # whether it is seen is the readers' work, and not the model's

    def is_seen(suffix, old, new):
        paths = [tmp_path / f"{name}.{suffix}" for name in ("old", "new")]
        for path, content in zip(paths, (old, new), strict=True):
            path.write_bytes(content)
        return bool(diff_sources(quick, *read_documents(*paths)).changes)

    return is_seen


@pytest.mark.slow
@pytest.mark.parametrize(("suffix", "text"), [("html", HTML), ("md", MARKDOWN)], ids=["html", "md"])
def test_any_text_or_value_in_markup(is_seen, suffix, text):
    old = text.encode()
    seen = {word: is_seen(suffix, old, new) for word, new in each_changed(old)}
    assert len(seen) > 25 and not is_seen(suffix, old, old)
    assert [word for word in seen if not seen[word]] == []


@pytest.mark.slow
def test_any_text_or_value_in_a_word_file(is_seen):
    members = word_file()
    seen = {
        word: is_seen("docx", zipped(members), zipped(members | {name: new}))
        for name in members
        if name.startswith("word/")
        for word, new in each_changed(members[name])
    }
    assert len(seen) == 24
    assert [word for word in seen if not seen[word]] == []


def test_strict_open_xml_under_other_names_is_the_same_file(is_seen):
    members = word_file()
    strict = {
        name: re.sub(
            rb"schemas.openxmlformats.org/(?=word|office)(\w+)/2006",
            rb"purl.oclc.org/ooxml/\1",
            content,
        )
        .replace(b'"rId', b'"R')
        .replace(b"<w:p>", b'<w:p w:rsidR="00A1"><w:proofErr w:type="spellStart"/>')
        for name, content in members.items()
    }
    assert not is_seen("docx", zipped(members), zipped(strict))


def test_automatic_numbers_are_followed_by_references(told):
    def contract(clauses, cited):
        document = docx.Document()
        for clause in [*clauses, f"Clause {cited} outlives the lease."]:
            document.add_paragraph(clause, style="List Number")
        document.save(saved := BytesIO())
        return saved.getvalue()

    old, more = contract(["Rent is due."], 1), ["Owls hunt mice.", "Rent is due."]
    assert len(told("docx", old, contract(more, 2))) == 1
    assert "still refers to “1”" in told("docx", old, contract(more, 1))[1]


def test_the_page_numbers_in_a_table_of_contents_are_layout_and_its_words_are_not(told):
    def contents(title, page, field):
        document = docx.Document()
        entry = f"<w:r><w:t>{title}</w:t><w:tab/><w:t>{page}</w:t></w:r>"
        xml = f'<w:p {SPACES}><w:fldSimple w:instr="{field}">{entry}</w:fldSimple></w:p>'
        document.element.body.insert(0, parse_xml(xml))
        document.save(saved := BytesIO())
        return saved.getvalue()

    old = contents("Fees", 2, "TOC")
    assert told("docx", old, contents("Fees", 3, "PAGEREF _Toc1")) == []
    assert "“Fees” became “Pets”" in told("docx", old, contents("Pets", 2, "TOC"))[0]


def pdf(draw):
    with rc_context({"pdf.use14corefonts": True, "font.weight": "medium"}):
        figure = Figure((8, 11))
        figure.text(0.1, 0.8, "The fee is not due.")
        draw(figure)
        figure.savefig(saved := BytesIO(), format="pdf")
    return saved.getvalue()


def ledger(x):
    cells = [(0.1, 0.7, "Item"), (0.4, 0.7, "Debit"), (0.7, 0.7, "Credit"), (0.1, 0.68, "Rent")]
    return lambda figure: [figure.text(*cell) for cell in [*cells, (x, 0.68, "500")]]


def stroke(xs, ys):
    return lambda figure: figure.add_artist(Line2D(xs, ys, linewidth=0.5))


def stamp(text):
    return lambda figure: figure.text(0.3, 0.3, text, size=60, rotation=45)


@pytest.mark.parametrize(
    ("old", "new", "explanation"),
    [
        (ledger(0.4), ledger(0.7), "“500” went from under “Debit” to under “Credit”"),
        (
            stroke([0, 0], [0, 0]),
            stroke([0.18, 0.204], [0.804] * 2),
            "old version has a denial: “not”",
        ),
        (stroke([0.2, 0.5], [0.3, 0.6]), stroke([0.2, 0.5], [0.6, 0.3]), "A picture is different"),
        (stamp("DRAFT"), stamp("VOID"), "In a watermark, “DRAFT” became “VOID”"),
    ],
    ids=range(4),
)
def test_what_a_pdf_draws(told, old, new, explanation):
    (change,) = told("pdf", pdf(old), pdf(new))
    assert change.startswith("changed") and explanation in change


def test_a_scan_is_compared_as_a_picture(tmp_path, between):
    for name, shade in (("a", 0), ("b", 0), ("c", 90)):
        Image.new("L", (600, 800), shade).save(tmp_path / f"{name}.pdf", title=name)
    assert between(tmp_path / "a.pdf", tmp_path / "b.pdf").changes == ()
    result = between(tmp_path / "a.pdf", tmp_path / "c.pdf")
    (change,) = result.changes
    assert ([one.kind for one in change.differences], change.b_page) == (["unread"], 1)
    assert "run OCR" in result.warnings[0]
