"""Word's numbering, headers, tracked changes and tables. LibreOffice is the second opinion."""

import shutil
import subprocess
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from ists.documents.reading import read_documents
from ists.errors import FormatError

SCHEMAS = "http://schemas.openxmlformats.org"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
SPACES = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{RELATIONS}"'
WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml"
ROOTS = {"header": "hdr", "footer": "ftr"}
TRACKED = 'w:id="1" w:author="A" w:date="2025-01-01T00:00:00Z"'
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")


def docx(body, **parts):
    """A part's name is its kind, with a number if there are several. It is its relation's too."""

    def relations(targets):
        links = [
            f'<Relationship Id="{x}" Type="{RELATIONS}/{y}" Target="{z}"/>' for x, y, z in targets
        ]
        space = f"{SCHEMAS}/package/2006/relationships"
        return f'<Relationships xmlns="{space}">{"".join(links)}</Relationships>'

    kinds = {name: name.rstrip("0123456789") for name in parts}
    types = [
        f'<Override PartName="/word/{name}.xml" ContentType="{WORD}.{kind}+xml"/>'
        for name, kind in (kinds | {"document": "document.main"}).items()
    ]
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
            f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f"{''.join(types)}</Types>",
        )
        archive.writestr("_rels/.rels", relations([("a", "officeDocument", "word/document.xml")]))
        own = [(name, kind, f"{name}.xml") for name, kind in kinds.items()]
        archive.writestr("word/_rels/document.xml.rels", relations(own))
        for name, xml in (parts | {"document": f"<w:body>{body}</w:body>"}).items():
            root = ROOTS.get(kinds.get(name), name)
            archive.writestr(f"word/{name}.xml", f"<w:{root} {SPACES}>{xml}</w:{root}>")
    return saved.getvalue()


def tags(**values):
    return "".join(f'<w:{name} w:val="{value}"/>' for name, value in values.items())


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def p(text, layout=""):
    return f"<w:p><w:pPr>{layout}</w:pPr>{text if '<' in text else run(text)}</w:p>"


def item(text, name=1, level=0, layout=""):
    return p(text, f"<w:numPr>{tags(ilvl=level, numId=name)}</w:numPr>{layout}")


def level(n, form, text, **more):
    settings = tags(start=more.pop("start", 1), numFmt=form, **more, lvlText=text)
    return f'<w:lvl w:ilvl="{n}">{settings}</w:lvl>'


def style(name, layout, based_on="", kind="paragraph"):
    names = tags(name=name) + (tags(basedOn=based_on) if based_on else "")
    return f'<w:style w:type="{kind}" w:styleId="{name}">{names}<w:pPr>{layout}</w:pPr></w:style>'


PLANS = [
    level(0, "decimal", "%1.", pStyle="One")
    + level(1, "decimal", "%1.%2", pStyle="Two")
    + level(2, "lowerLetter", "(%3)"),
    level(0, "upperRoman", "Article %1", start=4) + level(1, "decimalZero", "%1.%2"),
    tags(styleLink="Steps") + level(0, "upperLetter", "%1)"),
    tags(numStyleLink="Steps"),
    level(0, "bullet", "•"),
]
ANEW = f'<w:lvlOverride w:ilvl="0">{tags(startOverride=7)}</w:lvlOverride>'
LISTS = {
    "numbering": "".join(
        [f'<w:abstractNum w:abstractNumId="{n}">{x}</w:abstractNum>' for n, x in enumerate(PLANS)]
        + [f'<w:num w:numId="{n + 1}">{tags(abstractNumId=n)}</w:num>' for n in range(len(PLANS))]
        + [f'<w:num w:numId="9">{tags(abstractNumId=0)}{ANEW}</w:num>']
    ),
    "styles": style("One", f"<w:numPr>{tags(numId=1)}</w:numPr>")
    + style("Two", f"<w:numPr>{tags(ilvl=1)}</w:numPr>", "One")
    + style("Steps", f"<w:numPr>{tags(numId=3)}</w:numPr>", kind="numbering"),
}
NUMBERED = [
    ("1.", p("Rent", tags(pStyle="One"))),
    ("1.1", p("Rent", tags(pStyle="Two"))),
    ("(a)", item("Rent", 1, 2)),
    ("(b)", item("Rent", 1, 2)),
    ("", p("Rent", tags(pStyle="Two") + f"<w:numPr>{tags(numId=0)}</w:numPr>")),
    ("1.2", item("Rent", 1, 1)),
    ("(a)", item("Rent", 1, 2)),
    ("Article IV", item("Rent", 2)),
    ("IV.01", item("Rent", 2, 1)),
    ("2.", item("Rent")),
    ("(a)", item("Rent", 1, 2)),
    ("2.2", item("Rent", 1, 1)),
    ("A)", item("Rent", 4)),
    ("B)", item("Rent", 4)),
    ("7.", item("Rent", 9)),
    ("8.", item("Rent", 9)),
]
CONTRACT = docx("".join(xml for _, xml in NUMBERED), **LISTS)


def sections(*settings, texts=("Terms apply.", "Prices rose.", "Call us."), **parts):
    ends = [f"<w:sectPr>{one}</w:sectPr>" for one in settings]
    body = "".join(map(p, texts, [*ends[:-1], ""])) + ends[-1]
    return docx(body, **{"header1": p("Public"), "header2": p("Secret")} | parts)


def head(n, kind="default"):
    return f'<w:headerReference w:type="{kind}" r:id="header{n}"/>'


def table(*rows, widths=(2000, 2000, 2000)):
    """A cell is its text, or that and its settings."""
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    cells = [[(x, "") if isinstance(x, str) else x for x in row] for row in rows]
    xml = ["".join(f"<w:tc><w:tcPr>{y}</w:tcPr>{p(x)}</w:tc>" for x, y in row) for row in cells]
    body = "".join(f"<w:tr>{row}</w:tr>" for row in xml)
    return docx(f"<w:tbl><w:tblGrid>{grid}</w:tblGrid>{body}</w:tbl>{p('End.')}")


def sentence(look):
    return run("It is ") + run("not ", look) + run("free.")


def field(code, result):
    return f'<w:fldSimple w:instr="{code}">{run(result)}</w:fldSimple>'


def bullets(*indents):
    texts = ("Banned", "Cats", "Fish")
    items = [item(x, 5, 0, f'<w:ind w:left="{y}"/>') for x, y in zip(texts, indents, strict=True)]
    return docx("".join(items), **LISTS)


BLACK, WIDE = '<w:shd w:val="clear" w:fill="000000"/>', tags(gridSpan=2)
PLAIN = docx(p(sentence("")))
CHANGED = {
    "a header reaches further": (sections(head(1), head(2), ""), sections(head(1), "", head(2))),
    "a header no longer ends": tuple(
        sections(head(1), x, "", header2=p("")) for x in (head(2), "")
    ),
    "a header begins sooner": (sections("", "", head(2)), sections("", head(2), "")),
    "first and usual changed places": tuple(
        sections(head(x) + head(y, "first") + "<w:titlePg/>") for x, y in ((1, 2), (2, 1))
    ),
    "even pages have their own": tuple(
        sections(head(1) + head(2, "even"), settings=x) for x in ("", "<w:evenAndOddHeaders/>")
    ),
    "sections changed places under their headers": (
        sections(head(1), head(2)),
        sections(head(1), head(2), texts=("Prices rose.", "Terms apply.")),
    ),
    "nearly white": (PLAIN, docx(p(sentence(tags(color="FEFEFE"))))),
    "blacked out": (PLAIN, docx(p(sentence(tags(highlight="black"))))),
    "tiny": (PLAIN, docx(p(sentence(tags(sz=2))))),
    "black on black": tuple(
        table(["A", "B"], ["Fee", (sentence(tags(color=x)), BLACK)]) for x in ("FFFFFF", "000000")
    ),
    "outdented": (bullets(360, 720, 720), bullets(360, 720, 360)),
    "a cell is wider": (
        table(["Plan", "A", "B"], [("Chat", WIDE), "Yes"]),
        table(["Plan", "A", "B"], ["Chat", ("Yes", WIDE)]),
    ),
}
UNCHANGED = {
    "linked or repeated": (sections(head(1), "", head(2)), sections(head(1), head(1), head(2))),
    "a header that is not shown": (sections(head(1)), sections(head(1) + head(2, "first"))),
    "a new section with the same header": (
        docx(
            p("Terms apply.") + p("Prices rose.") + f"<w:sectPr>{head(1)}</w:sectPr>",
            header1=p("Public"),
        ),
        sections(head(1), ""),
    ),
    "page numbers beside the words": tuple(
        sections(head(1), header1=p(run("Public") + x))
        for x in ("", run(" | Page ") + field("PAGE", "1") + run(" / ") + field("NUMPAGES", "9"))
    ),
    "hidden text in other runs": tuple(
        docx(p(run("Fees apply.") + "".join(run(text, "<w:vanish/>") for text in texts)))
        for texts in (["Not here"], ["Not", " ", "here"])
    ),
    "white on black": (PLAIN, docx(p(sentence(tags(color="FFFFFF")), BLACK))),
    "indented further": (bullets(360, 720, 720), bullets(720, 1440, 1450)),
    "joined by a tracked deletion": (
        docx(item("It is free.") + item("Clause 1 holds."), **LISTS),
        docx(
            item("It is ", layout=f"<w:rPr><w:del {TRACKED}/></w:rPr>")
            + item("free.")
            + item("Clause 1 holds."),
            **LISTS,
        ),
    ),
    "a border was nudged": (
        table(["Plan", "A", "B"], ["Chat", "No", "Yes"]),
        table(
            ["Plan", ("A", WIDE), "B"], [("Chat", WIDE), "No", "Yes"], widths=(2000, 90, 1910, 2000)
        ),
    ),
    "merged the old way": (
        table(["Plan", "A", "B"], ["Chat", ("No", WIDE)]),
        table(["Plan", "A", "B"], ["Chat", ("No", tags(hMerge="restart")), ("", "<w:hMerge/>")]),
    ),
}


def blocks_of(content, folder):
    (folder / "a.docx").write_bytes(content)
    return read_documents(folder / "a.docx")[0].items


def converted(paths, form, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder / "saved"]
    subprocess.run([*command, *paths], check=True, capture_output=True)
    return [folder / "saved" / f"{path.stem}.{form}" for path in paths]


@pytest.mark.parametrize("case", CHANGED)
def test_what_word_shows_otherwise_is_a_change(differ, case):
    assert differ("docx", *CHANGED[case]) and differ("docx", *CHANGED[case][::-1])


@pytest.mark.parametrize("case", UNCHANGED)
def test_another_way_to_store_it_is_no_change(told, case):
    assert told("docx", *UNCHANGED[case]) == []


def test_a_field_that_never_ends_hides_no_change(differ):
    begun = p('<w:r><w:fldChar w:fldCharType="begin"/></w:r>')
    assert differ("docx", docx(begun + p("Pay 5.")), docx(begun + p("Pay 9.")))


def test_clauses_have_the_numbers_that_word_shows(tmp_path):
    assert [block.label for block in blocks_of(CONTRACT, tmp_path)] == [x for x, _ in NUMBERED]


def test_a_line_is_bold_if_all_its_words_are(tmp_path):
    bold = run("SCHEDULE 1", "<w:b/>")
    body = p(bold + run(":")) + p(bold + run(" applies.")) + p(run("Fees", tags(b=0)))
    assert [block.bold for block in blocks_of(docx(body), tmp_path)] == [True, False, False]


@pytest.mark.parametrize(
    ("body", "limit"),
    [("<w:p/>" * 200_001, "200,000 paragraphs"), (p("<w:r/>" * 2_000_001), "2,000,000 XML")],
    ids=["paragraphs", "runs"],
)
def test_a_small_file_of_empty_elements_is_refused_before_it_is_parsed(tmp_path, body, limit):
    with pytest.raises(FormatError, match=f"limit of {limit}"):
        blocks_of(docx(body + "<never closed"), tmp_path)


@pytest.mark.slow
@needs_libreoffice
def test_libreoffice_shows_the_same_numbers(tmp_path):
    (tmp_path / "a.docx").write_bytes(CONTRACT)
    (text,) = converted([tmp_path / "a.docx"], "txt", tmp_path)
    shown = [line.removesuffix("Rent").strip() for line in text.read_text("utf-8-sig").splitlines()]
    assert shown == [label for label, _ in NUMBERED]


@pytest.mark.slow
@needs_libreoffice
def test_a_copy_that_libreoffice_saved_is_the_same(between, tmp_path):
    lost = ("eq", "embedded", "picture")  # Writer alone drops these, or can't open them
    paths = Path(__file__).with_name("faults").glob("*-new.docx")
    paths = [path for path in paths if not path.name.startswith(lost)]
    for n, content in enumerate([CONTRACT, *[new for _, new in (CHANGED | UNCHANGED).values()]]):
        paths.append(tmp_path / f"{n}.docx")
        paths[-1].write_bytes(content)
    pairs = zip(paths, converted(paths, "docx", tmp_path), strict=True)
    changes = {path.name: between(path, copy).changes for path, copy in pairs}
    assert {name: found for name, found in changes.items() if found} == {}
