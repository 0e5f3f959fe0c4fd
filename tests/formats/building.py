"""Workbooks and zips, made in memory."""

import io
import zipfile

import openpyxl


def workbook(rows=(), header=("document", "question", "answer"), edit=None):
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    if edit:
        edit(book)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def with_shared_text(text, rows):
    """A workbook as Excel writes it: each answer points to one shared text."""
    parts = unzipped(workbook([["d", f"Q{n}?", 987] for n in range(rows)]))
    sheet = "xl/worksheets/sheet1.xml"
    parts[sheet] = parts[sheet].replace(b't="n"><v>987</v>', b't="s"><v>0</v>')
    parts["xl/sharedStrings.xml"] = f'<sst uniqueCount="1"><si><t>{text}</t></si></sst>'.encode()
    return zipped(parts)
