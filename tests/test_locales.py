"""Every language has every text, with the same arguments."""

import json
import re
from pathlib import Path

import pytest

from mfplay.settings import SPECS, public
from mfplay.settings.table import LANGUAGES, MODELS

ROOT = Path(__file__).parents[1]
FOLDERS = [ROOT / "web/locales", ROOT / "py/mfplay/locales"]


def texts(lang):
    files = [file for folder in FOLDERS for file in folder.glob(f"{lang}/*.json")]
    pairs = [pair for file in files for pair in json.loads(file.read_bytes()).items()]
    assert len(pairs) == len(dict(pairs)), "two files have the same key"
    return dict(pairs)


def arguments(text):
    return set(re.findall(r"\{(\w+)\}", text))


@pytest.mark.parametrize("lang", LANGUAGES[1:])
def test_a_translation_is_complete(lang):
    english, translated = texts("en"), texts(lang)
    assert sorted(english.keys() ^ translated.keys()) == []
    assert [key for key in english if arguments(english[key]) != arguments(translated[key])] == []


def test_every_setting_and_model_has_its_texts():
    wanted = [f"setting.{public(name)}{part}" for name in SPECS for part in ("", ".help")]
    wanted += [f"model.{name}{part}" for name in MODELS for part in ("", ".about")]
    assert [key for key in wanted if key not in texts("en")] == []


def test_every_key_that_the_code_spells_out_has_a_text():
    use = re.compile(
        r"""(?:\bt|Message|PlaygroundError)\(\s*"([\w.-]+)"|\bkey: "(\w+\.[\w.-]+)\""""
    )
    sources = [*ROOT.glob("web/**/*.ts"), *ROOT.glob("py/**/*.py")]
    found = (use.findall(source.read_text(encoding="utf-8")) for source in sources)
    keys = {"".join(match) for matches in found for match in matches}
    assert len(keys) > 300
    known = texts("en")
    # A key may have an ending added to it.
    assert [key for key in keys if not any(text.startswith(key) for text in known)] == []
