"""Looking inside a zipped workbook for what would exhaust the memory, or be read as blank although it is not."""

import io
import re
import zipfile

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
    width = row = column = 0
    for kind, attributes in _OPEN_DOCUMENT_TAG.findall(xml):
        count = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if not kind:
            width = row = 0
        elif kind == b"-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes or b"formula" in attributes:
                width = max(width, column)
                _require_span(name, width, row)


def _require_span(name: str, width: int, height: int) -> None:
    if width * height > _MOST_CELLS:
        raise LimitError(
            f"{name} has a sheet that reaches column {column_letters(width - 1)} and row {height:,}; Fractile takes at "
            f"most {_MOST_CELLS:,} cells. Delete any stray cell far from the table."
        )
