"""pip, on a copy of the checkout and with no Node on the PATH."""

import json
import os
import re
import shutil
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import mfplay
from hosts import ROOT
from static_server import DIST


def install(tmp_path, with_site):
    """Gives the installed command, and how to run it with the checkout gone."""
    source, target = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT / "py", source / "py")
    (source / "scripts").mkdir()
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "scripts/wheel_hook.py"):
        shutil.copy(ROOT / name, source / name)
    if with_site:
        shutil.copytree(DIST, source / "dist")
        (source / "dist" / "stray.whl").write_text("left by another tool")
    env = os.environ | {"PATH": "", "PYTHONPATH": str(target)}
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--no-build-isolation", "--target", target, source], env=env, check=True)
    shutil.rmtree(source)
    options = {"env": env, "cwd": tmp_path, "text": True}
    return target / "bin" / "mfplay", options


def test_the_wheel_holds_the_site(tmp_path):
    command, options = install(tmp_path, with_site=True)
    subprocess.run([command, "export", "out"], check=True, **options)
    assert sorted(p.name for p in (tmp_path / "out").rglob("*")) == sorted(
        p.name for p in DIST.rglob("*")
    )
    assert not list(tmp_path.rglob("stray.whl"))
    with subprocess.Popen(
        [command, "serve", "--port", "0"], stdout=subprocess.PIPE, **options
    ) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert (
                build_opener(ProxyHandler({})).open(url).read()
                == (DIST / "index.html").read_bytes()
            )
        finally:
            server.terminate()


def test_without_a_site_fit_works_and_the_rest_says_what_is_missing(tmp_path):
    command, options = install(tmp_path, with_site=False)
    fitted = subprocess.check_output([command, "fit", "films", "--epochs=2", "--json"], **options)
    assert json.loads(fitted)["heldout_rmse"] == mfplay.fit(epochs=2).heldout_rmse
    for args in (["serve"], ["export", "out"]):
        done = subprocess.run([command, *args], capture_output=True, timeout=60, **options)
        assert done.returncode == 1 and "Node" in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()
