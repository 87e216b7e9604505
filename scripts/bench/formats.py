"""The same ratings in each kind of file that has a reader of its own."""

from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
from scipy.io import mmwrite

import mfplay
from bench.datasets import Files, frame
from bench.peers import sparse

_MOST_SHEET_ROWS = 200_000
_MOST_GRID_CELLS = 10_000_000
_OFFICE = "urn:oasis:names:tc:opendocument:xmlns"


def other_formats(files: Files, folder: Path) -> list[Path]:
    ratings = mfplay.load(files.given["data"])
    table, folder = frame(ratings), folder / f"as-{len(ratings)}"
    folder.mkdir()
    for name in "ratings.csv.gz", "ratings.zip":
        table.to_csv(folder / name, index=False)
    lines = table.to_csv(index=False, header=False).replace(",", "::")
    (folder / "ratings.dat").write_text(lines)
    mmwrite(folder / "ratings.mtx", sparse(ratings, ratings.value))
    if len(ratings) <= _MOST_SHEET_ROWS:
        table.to_excel(folder / "ratings.xlsx", index=False)
        _write_ods(table, folder / "ratings.ods")
    if len(ratings.users) * len(ratings.items) <= _MOST_GRID_CELLS:
        grid = table.pivot(index="user", columns="item", values="rating")
        grid.add_prefix("item ").to_csv(folder / "grid.csv")
    return sorted(folder.iterdir())


def _write_ods(table: pd.DataFrame, path: Path) -> None:
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in table.itertuples(index=False)
    )
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content xmlns:office="{_OFFICE}:office:1.0"'
            f' xmlns:table="{_OFFICE}:table:1.0"><office:body><office:spreadsheet>'
            f'<table:table table:name="ratings">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
