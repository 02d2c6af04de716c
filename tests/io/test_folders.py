from email.message import EmailMessage

import docx
import pytest

from polytopic.io.documents import ROLES, Reading, read_documents
from polytopic.text.clean import clean_text


def cells_of(batch):
    return {role: list(cells) for role in ROLES[:4] if len(cells := getattr(batch, f"{role}s"))}


def pdf(*lines, start="50 700 Td"):
    drawing = f"BT /F 12 Tf 14 TL {start} " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents 4 0 R /Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()


def read(path, **reading):
    return cells_of(read_documents(path, Reading(**reading)))


def test_a_pdf_keeps_its_line_breaks_and_a_scan_and_a_damaged_file_are_named(tmp_path):
    (tmp_path / "a.PDF").write_bytes(pdf("The art of navi-", "gation at sea", "by night"))
    (tmp_path / "scan.pdf").write_bytes(pdf())
    (tmp_path / "torn.docx").write_bytes(b"PK\x03\x04")
    with pytest.warns(UserWarning, match="hold no text.*scan.pdf"), pytest.warns(UserWarning, match="damaged.*torn"):
        cells = read(tmp_path)
    assert cells == {"id": ["a.PDF", "scan.pdf"], "text": ["The art of navi-\ngation at sea\nby night", ""]}
    assert read(tmp_path / "a.PDF")["text"] == cells["text"][:1]


def test_a_word_file_gives_its_tables_and_its_accepted_changes(tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("A ca")
    paragraph.add_run("fé").bold = True
    for change, text in (("ins", " inserted"), ("del", " deleted")):
        paragraph._p.append(tracked := docx.oxml.OxmlElement(f"w:{change}"))
        tracked.append(paragraph.add_run(text)._r)
    left, right = document.add_table(1, 2).rows[0].cells
    left.text, right.text = "left", "right"
    document.save(tmp_path / "a.docx")
    (tmp_path / "~$a.docx").write_bytes(b"Word's lock")
    assert read(tmp_path)["text"] == ["A café inserted\nleft\nright"]


def test_a_web_page_gives_its_visible_text_in_the_encoding_that_it_declares(tmp_path):
    page = '<html><head><meta charset="windows-1251"><style>p {}</style></head><p>Мир &amp; <b>т</b>руд<p>май'
    (tmp_path / "a.htm").write_bytes(page.encode("cp1251"))
    assert read(tmp_path)["text"] == ["Мир & труд\nмай"]


@pytest.mark.parametrize("kinds", [["plain"], ["html"], ["plain", "html"]])
def test_an_email_gives_its_subject_body_and_date(tmp_path, kinds):
    message = EmailMessage()
    message["Subject"], message["Date"], message["From"] = "Grüße", "Sun, 31 Dec 2000 23:00:00 -0800", "a@example.org"
    for kind, add in zip(kinds, (message.set_content, message.add_alternative), strict=False):
        add("<p>Schöne Ferien</p>" if kind == "html" else "Schöne Ferien", kind, "latin-1", "quoted-printable")
    message.add_attachment("attached words", filename="notes.txt")
    (tmp_path / "2019.eml").write_bytes(message.as_bytes())
    assert read(tmp_path, time="year") == {"id": ["2019.eml"], "text": ["Grüße\n\nSchöne Ferien"], "time": ["2000"]}


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", ["1 0 0 1", "0 1 -1 0", "-1 0 0 -1", "0 -1 1 0"])
def test_a_rotated_pdf_page_keeps_its_words_apart_and_in_order(columns_of, angle, turn):
    content = pdf("the school", "within reach", "of town", start=f"{turn} 300 400 Tm")
    content = content.replace(b"/MediaBox", b"/Rotate %d /MediaBox" % angle)
    assert columns_of("a.pdf", content)["text"] == ["the school\nwithin reach\nof town"]


def test_a_pdf_form_gives_its_answers(columns_of):
    field = (
        b"6 0 obj\n<< /Subtype /Widget /FT /Tx /T (q1) /V (The caf\\351 is cold) /Rect [50 600 300 620] >>\nendobj\n"
    )
    content = (
        pdf("Any comments?").replace(b"/MediaBox", b"/Annots [6 0 R] /MediaBox").replace(b"trailer", field + b"trailer")
    )
    content = content.replace(b"/Catalog", b"/Catalog /AcroForm << /Fields [6 0 R] >>")
    assert columns_of("a.pdf", content)["text"] == ["Any comments?\nThe café is cold"]


def test_a_word_file_reads_as_it_looks(tmp_path):
    document = docx.Document()
    document.styles.add_style("Secret", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    paragraph = document.add_paragraph()
    for word, kind in (("chapter", docx.enum.text.WD_BREAK.PAGE), ("second", docx.enum.text.WD_BREAK.COLUMN)):
        paragraph.add_run(word).add_break(kind)
    box = "<w:txbxContent><w:p><w:r><w:t>box</w:t></w:r></w:p></w:txbxContent>"
    box = f"<w:pict {docx.oxml.ns.nsdecls('w')}>{box}</w:pict>"
    paragraph.add_run("reser")._r.append(docx.oxml.parse_xml(box))
    paragraph.add_run("hidden").font.hidden = True
    paragraph.add_run("secret", "Secret")
    paragraph.add_run("voir").font.hidden = False
    document.save(tmp_path / "a.docx")
    assert read(tmp_path)["text"] == ["chapter\nsecond\nreservoir\nbox"]


def test_an_rtf_file_gives_no_hidden_text(columns_of):
    content = r"{\rtf1\ansi one {\v secret \}}two \v hidden\v0 three C:\\v four}"
    assert columns_of("a.rtf", content)["text"] == ["one two three C:\\v four"]


def test_an_rtf_file_gives_no_addresses_and_whole_emoji(columns_of):
    link = r'{\field{\*\fldinst{HYPERLINK "http://example.org"}}{\fldrslt{\ul link}}}'
    content = r"{\rtf1\ansi one\column two \u-10179?\u-8704? {\pict\bin2 }{}" + link + "}"
    assert columns_of("a.rtf", content)["text"] == ["one\ntwo 😀 link"]


@pytest.mark.parametrize(
    ("head", "encoding", "text"),
    [
        ('<meta charset="iso-8859-5">', "iso-8859-5", "Мир"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1">', "cp1252", "l’œuvre"),
        ('<?xml version="1.0" encoding="iso-8859-7"?>', "iso-8859-7", "νερό"),
        ('<meta charset="iso-8859-5">', "utf-8", "Мир"),
        ('<meta charset="iso-8859-5">', "utf-16", "Мир"),
    ],
)
def test_a_declared_encoding_counts_unless_the_page_is_in_unicode(columns_of, head, encoding, text):
    assert columns_of("a.html", f"{head}<p>{text}</p>".encode(encoding))["text"] == [text]


def test_a_page_is_parsed_once_and_to_its_end(columns_of):
    page = '<html><head><title/><script src="a.js"/></head><div hidden=""/>'
    page += "<p>a &lt;script&gt;b&lt;/script&gt; <![CDATA[c]]></p>d"
    (text,) = columns_of("a.xhtml", page)["text"]
    assert clean_text(text).replace("\u2060", "") == "a <script>b</script> c\nd"


def test_a_table_named_txt_does_not_displace_the_documents(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("some words"))
    (tmp_path / "about.txt").write_text("file\tyear\na.pdf\t2020\n")
    assert read(tmp_path)["text"][0] == "some words"
