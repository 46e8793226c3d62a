"""Read an xlsx file back."""

import re
import zipfile
from xml.etree import ElementTree


class Workbook:
    """`sheets` maps a name to rows of cells: str for text, float for a number, None for nothing."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name).decode() for name in archive.namelist()}
        self.strings = ["".join(item.itertext()) for item in self.find("xl/sharedStrings.xml", "si")]
        self.part_of = {sheet.get("name"): f"xl/worksheets/sheet{number}.xml"
                        for number, sheet in enumerate(self.find("xl/workbook.xml", "sheet"), 1)}
        self.sheets = {name: [self.cells(row) for row in self.find(part, "row")] for name, part in self.part_of.items()}

    def find(self, part, tag):
        return ElementTree.fromstring(self.parts[part]).findall(f".//{{*}}{tag}")

    def cells(self, row):
        values = []
        for cell in row:
            column = 0
            for letter in re.match("[A-Z]+", cell.get("r"))[0]:
                column = column * 26 + ord(letter) - ord("A") + 1
            text = cell.findtext("{*}v")
            values += [None] * (column - 1 - len(values))
            values.append(self.strings[int(text)] if cell.get("t") == "s" else text and float(text))
        return values

    def rows(self, sheet):
        header, *rows = self.sheets[sheet]
        return [dict(zip(header, row + [None] * len(header))) for row in rows]

    def has(self, sheet, tag):
        """Such as autoFilter, pane (frozen), drawing (a chart) or f (a formula)."""
        return bool(self.find(self.part_of[sheet], tag))
