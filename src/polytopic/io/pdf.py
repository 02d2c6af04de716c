"""The text of a PDF file, with what was filled into its forms."""

import ctypes
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any


def pdf_text(content: bytes) -> str:
    import pypdfium2

    with pypdfium2.PdfDocument(content) as document:
        document.init_forms()
        text = "\n\n".join("\n".join([_printed(page), *_filled_in(page, document.formenv)]) for page in document)
    # PDFium puts a mark of its own in place of a hyphen at the end of a line.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\x02", "-\n").replace("\ufffe", "-\n")


def _printed(page: Any) -> str:
    """PDFium orders the lines well only if they are upright, so the page is turned to suit most of its letters."""
    from pypdfium2 import raw

    page.set_rotation(0)
    size = (letters := page.get_textpage()).count_chars()
    angles = (raw.FPDFText_GetCharAngle(letters, place) for place in range(0, size, 1 + size // 200))
    turns = Counter(-round(angle / math.radians(90)) % 4 for angle in angles)
    if not any(turns):  # This leaves out what is cropped off the page, but would run turned lines together.
        return letters.get_text_bounded()
    page.set_rotation(90 * turns.most_common(1)[0][0])
    return page.get_textpage().get_text_range()


def _filled_in(page: Any, form: Any) -> Iterator[str]:
    """The values of text fields and lists, and what was typed onto the page."""
    from pypdfium2 import raw

    fields = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        if not raw.FPDFAnnot_GetFlags(note) & (raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW):
            if raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_FREETEXT:
                yield _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
            elif form and raw.FPDFAnnot_GetFormFieldType(form, note) in fields:
                yield _string(raw.FPDFAnnot_GetFormFieldValue, form, note)
        raw.FPDFPage_CloseAnnot(note)


def _string(getter: Any, *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")
