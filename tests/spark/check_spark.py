"""The generated Spark script, under spark-submit. It needs Java: `npm run test:spark`."""

import os
import subprocess
from pathlib import Path

import pytest

import mfplay

TOOLS = Path(__file__).parents[2] / ".cache/spark" / ("Scripts" if os.name == "nt" else "bin")
LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": "2",
}


def submit(folder, *paths):
    """The score that the script prints last."""
    command = [TOOLS / ("spark-submit.cmd" if os.name == "nt" else "spark-submit")]
    command += ["--master", "local[1]"]
    command += [part for pair in LOCAL.items() for part in ("--conf", "=".join(pair))]
    env = {k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "SPARK_HOME")}
    env |= {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": str(TOOLS / "python")}
    done = subprocess.run(
        [*command, "run_spark.py", *paths], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    print(done.stdout.splitlines()[-1])
    return float(done.stdout.split()[-1])


def write(path, ratings, line, header=""):
    users, items = ratings.users.ids, ratings.items.ids
    rows = zip(ratings.user, ratings.item, ratings.value, strict=True)
    lines = (
        line.format(u=users[u], i=items[i], r=r, c=f"{r}".replace(".", ",")) for u, i, r in rows
    )
    path.write_text(header + "\n".join(lines), "utf-8")


def test_the_same_objective_gives_the_same_error_on_the_users_own_files(tmp_path, cli):
    train, heldout = mfplay.split("films")
    files = tmp_path / "it's [my] $data.csv", tmp_path / "test.dat"
    write(files[0], train, '{c};"Film; ""{i}"" ñ";0{u}', "Bewertung;Film;Nutzer\n")
    write(files[1], heldout, '0{u}::Film; "{i}" ñ::{r}')
    flags = ["--model=als", "--no-biases", "--k=4", "--reg=0.1", "--epochs=30", "--only=spark"]
    outcome = cli("fit", files[0], "--heldout", files[1], *flags, "--out", tmp_path / "out")
    assert outcome.status == 0, outcome.err
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["run_spark.py"]
    ours = mfplay.fit(train, heldout, model="als", biases=False, k=4, reg=0.1, epochs=30)
    print(ours.heldout_rmse[-1])
    assert submit(tmp_path / "out") == pytest.approx(ours.heldout_rmse[-1], abs=0.004)


def test_biases_and_a_split_of_its_own_from_a_path_given_later(tmp_path):
    write(tmp_path / "ratings.txt", mfplay.load("films"), "{u}  {i} {r}")
    fitted = mfplay.fit(tmp_path / "ratings.txt", model="als")
    fitted.export(tmp_path, ["spark"])
    (tmp_path / "ratings.txt").rename(tmp_path / "all.txt")
    print(fitted.heldout_rmse[-1])
    # Another 5,000 held-out ratings move the error by about 0.01 by themselves.
    assert submit(tmp_path, "all.txt") == pytest.approx(fitted.heldout_rmse[-1], abs=0.03)


@pytest.mark.parametrize(("data", "model"), [("films", "sgd"), ("plays", "ials")])
def test_built_in_data_goes_through_the_exported_split(tmp_path, data, model):
    fitted = mfplay.fit(data, model=model)
    fitted.export(tmp_path, ["spark"])
    print(fitted.curve[-1].heldout)
    assert submit(tmp_path) == pytest.approx(fitted.curve[-1].heldout, abs=0.02)
