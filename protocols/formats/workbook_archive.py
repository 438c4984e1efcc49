"""Looking inside a zipped workbook for what would exhaust the memory, and for what its reader would miss."""

import io
import re
import zipfile
from collections.abc import Iterator

from engine.errors import FractileError, LimitError
from protocols.formats.disk import require_size
from protocols.formats.sheets import column_letters

_MOST_CELLS = 10_000_000
_MOST_EXCEL_ROWS = 2**20
_FILLED_COLUMN = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})[0-9]+"[^>]*(?<!/)>')
_FILLED_ROW = re.compile(rb'<(?:\w+:)?c r="[A-Z]{1,3}([0-9]{1,9})"[^>]*(?<!/)>')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[ />])([^>]*)>")
_REPEATED = re.compile(rb'-repeated="([0-9]{1,18})"')
_SPANNED = re.compile(rb'number-rows-spanned="([0-9]{1,9})"')
Range = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first cell and of the last."""


def check_archive(name: str, content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        require_size(name, sum(member.file_size for member in archive.infolist()), " when unpacked")
        for member in archive.infolist():
            xml = archive.read(member)  # Every member, since reading it verifies its checksum.
            if member.filename.startswith("xl/worksheets/"):
                _check_excel_sheet(name, xml)
            elif member.filename == "content.xml":
                _check_open_document(name, xml)


def _check_excel_sheet(name: str, xml: bytes) -> None:
    letters = max(set(_FILLED_COLUMN.findall(xml)), key=lambda found: (len(found), found), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
    if width * _MOST_EXCEL_ROWS > _MOST_CELLS:
        _require_span(name, width, max(map(int, _FILLED_ROW.findall(xml)), default=0))
    if b"</f>" in xml and (formula := _UNCALCULATED.search(xml)):
        raise FractileError(
            f"{name}, cell {formula[1].decode()}: the formula has never been calculated. "
            "Open the workbook in a spreadsheet program and save it again."
        )


def _check_open_document(name: str, xml: bytes) -> None:
    widths: dict[int, int] = {}
    for sheet, row, column, attributes in _open_document_cells(xml):
        if b"value" in attributes or b"formula" in attributes:
            widths[sheet] = max(widths.get(sheet, 0), column + 1)
            _require_span(name, widths[sheet], row + 1)


def merged_in_open_document(content: bytes) -> dict[int, list[Range]]:
    """The cells merged downwards, by the place of their sheet. The workbook reader reports only Excel's."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        xml = archive.read("content.xml")
    merged: dict[int, list[Range]] = {}
    for sheet, row, column, attributes in _open_document_cells(xml) if _SPANNED.search(xml) else ():
        if spanned := _SPANNED.search(attributes):
            merged.setdefault(sheet, []).append(((row, column), (row + int(spanned[1]) - 1, column)))
    return merged


def _open_document_cells(xml: bytes) -> Iterator[tuple[int, int, int, bytes]]:
    """The sheet, row, column and attributes of each cell. A run of repeated cells is given by its last one."""
    sheet = row = column = -1
    for kind, attributes in _OPEN_DOCUMENT_TAG.findall(xml):
        count = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if not kind:
            sheet, row = sheet + 1, -1
        elif kind == b"-row":
            row, column = row + count, -1
        else:
            column += count
            yield sheet, row, column, attributes


def _require_span(name: str, width: int, height: int) -> None:
    if width * height > _MOST_CELLS:
        raise LimitError(
            f"{name} has a sheet that reaches column {column_letters(width - 1)} and row {height:,}; Fractile takes at "
            f"most {_MOST_CELLS:,} cells. Delete any stray cell far from the table."
        )
