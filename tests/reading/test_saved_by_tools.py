"""One class's ratings, as pandas, a survey service or a notebook leaves them."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from mfplay import PlaygroundError, load

FILMS = ["Heat", "Up", "Alien", "Jaws", "Coco", "Rocky"]
RANDOM = np.random.RandomState(0)
GRID = pd.DataFrame(
    np.where(RANDOM.rand(24, 6) < 0.85, RANDOM.randint(1, 6, (24, 6)), np.nan),
    pd.Index([f"Pupil {n}" for n in range(24)], name="user"),
    pd.Index(FILMS, name="item"),
)
LIST = GRID.stack().dropna().rename("rating").reset_index()


NUMBERED = LIST.assign(
    user=LIST.user.str[6:].map(lambda n: str(int(n) + 1)),
    item=LIST.item.map(lambda film: str(FILMS.index(film) + 1)),
)


def is_the_class(ratings, listed=LIST):
    rows = zip(ratings.user, ratings.item, ratings.value, strict=True)
    found = [(ratings.users.ids[u], ratings.items.ids[i], value) for u, i, value in rows]
    return sorted(found) == sorted(listed.itertuples(index=False, name=None))


def test_json_by_row_number(file):
    assert is_the_class(load(file(LIST.to_json(orient="index"), "r.json")))
    assert is_the_class(load(LIST.to_dict("index")))


@pytest.mark.parametrize("table", [GRID.reset_index(), LIST])
def test_markdown(file, table):
    head, *rows = (f"|{line}|" for line in table.to_csv(sep="|", index=False).splitlines())
    rule = "|:---" * table.shape[1] + "|"
    assert is_the_class(load(file("\n".join([head, rule, *rows]), "r.md")))


def test_a_pivot_tables_margins(file):
    def pivot(name):
        table = LIST.pivot_table("rating", "user", "item", margins=True, margins_name=name)
        return file(table.to_csv())

    assert is_the_class(load(pivot("Grand Total")))
    with pytest.raises(PlaygroundError, match="column “All”"):
        load(pivot("All"))
    with pytest.raises(PlaygroundError, match="26=ignored"):
        load(pivot("All"), columns="All=ignored")
    assert is_the_class(load(pivot("All"), columns="All=ignored", rows="26=ignored"))


@pytest.mark.parametrize("listed", [LIST, NUMBERED], ids=["names", "numbers"])
@pytest.mark.parametrize("sides", [("user", "item"), ("item", "user")], ids=["users", "items"])
def test_a_pivot_table_with_several_header_rows(file, tmp_path, listed, sides):
    pivot = listed.pivot(index=sides[0], columns=sides[1])
    pivot.to_excel(workbook := tmp_path / "pivot.xlsx")
    means = listed.pivot_table(["rating"], *sides, aggfunc=["mean"])
    for data in pivot, workbook, means:
        assert is_the_class(load(data), listed)
    in_a_sheet = f"Sum of rating,Column Labels\n{pivot.rating.to_csv()}"
    for text in pivot.to_csv(), means.to_csv(), in_a_sheet:
        assert is_the_class(load(file(text)), listed)


@pytest.mark.parametrize("cells", ["TRUE", 1, np.arange(24) % 7 + 1])
def test_another_answer_close_to_the_scale(file, cells):
    path = file(GRID.assign(Extra=cells).to_csv())
    with pytest.raises(PlaygroundError, match="column “Extra”"):
        load(path)
    assert is_the_class(load(path, columns="Extra=ignored"))


def test_a_row_of_labels_is_asked_about_as_a_row(file):
    head, rows = GRID.to_csv().split("\n", 1)
    path = file(f"{head}\nGenre{',Drama,Comedy' * 3}\n{rows}")
    with pytest.raises(PlaygroundError, match="2=ignored"):
        load(path)
    assert is_the_class(load(path, rows="2=ignored"))


def test_titles_are_not_the_users_of_a_reading_list(file):
    rows = "".join(f"{n},Book {n},{n % 5 + 1}\n" for n in range(30))
    with pytest.raises(PlaygroundError, match="one person"):
        load(file(f"Book Id,Title,My Rating\n{rows}"))


def test_json_on_one_long_line_is_read_when_it_is_compressed_too(tmp_path):
    LIST.assign(comment="x" * 40_000).to_json(tmp_path / "ratings.json.gz", orient="records")
    assert is_the_class(load(tmp_path / "ratings.json.gz"))


def test_a_side_file_raises_no_question_that_cannot_be_answered(tmp_path):
    with ZipFile(tmp_path / "about.zip", "w") as archive:
        for name in "a.csv", "b.csv":
            archive.writestr(name, "item,title\nHeat,Heat (1995)\n")
    with pytest.raises(PlaygroundError, match="several files"):
        load(LIST, items=tmp_path / "about.zip")
    (tmp_path / "start.csv").write_text("side;id;f1\nitem;Heat;1,234\n")
    start = load(LIST, start=tmp_path / "start.csv", decimal="comma").source.start
    assert start.items["Heat"].tolist() == [1.234]
