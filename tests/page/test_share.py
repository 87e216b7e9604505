from html.parser import HTMLParser
from urllib.parse import parse_qsl, quote, urlsplit

import pytest
from playwright.sync_api import expect

import mfplay
from driver import axe_faults


def tags_in(snippet):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(snippet)
    return tags


def settings_in(link):
    return dict(parse_qsl(urlsplit(link).fragment))


def test_a_teacher_shares_a_view(visit, site):
    playground = visit("k=20&reg=0.05", permissions=["clipboard-read", "clipboard-write"])
    page, dialog = playground.page, playground.page.get_by_role("dialog")

    def copy(form):
        playground.click(form)
        playground.click("Copy")
        expect(dialog.get_by_text("Copied.")).to_be_visible()
        return page.evaluate("navigator.clipboard.readText()")

    playground.forget_events()
    playground.click("Share")
    assert copy("Link") == f"{site}index.html#k=20&reg=0.05"

    dialog.get_by_role("radio", name="Only what I pick").check()
    for name in ("Taste map", "Factors (k)", "Learning rate", "Epochs", "Diagnosis"):
        dialog.get_by_role("checkbox", name=name, exact=True).uncheck()
    dialog.get_by_role("checkbox", name="Replay bar").check()
    expect(dialog.get_by_role("checkbox", name="Error", exact=True)).to_be_disabled()
    preview = dialog.get_by_role("group", name="Preview")
    expect(preview.locator("[data-panel]")).to_have_count(1)
    expect(preview.get_by_role("textbox")).to_have_count(1)
    rmse = mfplay.fit(k=20, reg=0.05).heldout_rmse[-1]
    expect(preview.locator('[data-reading="heldout"]')).to_have_text(f"{rmse:.4f}")
    # The preview shares the page's Python, and leaves its address and its events alone.
    assert (len(page.workers), page.url) == (1, f"{site}#k=20&reg=0.05")
    assert page.evaluate("events") == []

    preview.get_by_role("textbox").fill("0.2")
    preview.get_by_role("textbox").press("Enter")
    rmse = mfplay.fit(k=20, reg=0.2).heldout_rmse[-1]
    view = {"k": "20", "reg": "0.2", "panels": "error", "controls": "reg,player"}
    assert settings_in(copy("Link")) == view
    script, element, _ = tags_in(copy("Element"))
    assert script == ("script", {"type": "module", "src": f"{site}mf-playground.js"})
    assert element == ("mf-playground", view)
    frame = tags_in(copy("Iframe"))[0][1]
    assert settings_in(frame["src"]) == view
    assert axe_faults(page) == []

    # The suggested height holds the view.
    page.evaluate("html => document.body.insertAdjacentHTML('afterbegin', html)", copy("Iframe"))
    inside = page.frame_locator("iframe")
    expect(inside.locator('[data-reading="heldout"]')).to_have_text(f"{rmse:.4f}")
    assert inside.locator("body").bounding_box()["height"] == pytest.approx(
        int(frame["height"]) - 10, abs=10
    )


def test_snippets_keep_text_as_text_and_files_private(visit, site):
    odd = "\"'></iframe><img src=x onerror=alert(1)> & {{x}}\n`"
    hash = f"data=local:mine.csv&edits=ann,up,5&sheet={quote(odd)}&items=icon.svg&onclick=x"
    playground = visit(hash, wait="mf-error")
    dialog = playground.page.get_by_role("dialog")
    playground.click("Share")
    expect(dialog.get_by_text("The file “mine.csv” is not in the link")).to_be_visible()
    view = {"data": "local:mine.csv", "sheet": odd, "items": f"{site}icon.svg"}

    playground.click("Element")
    tags = tags_in(dialog.get_by_role("textbox", name="Element").input_value())
    assert [tag for tag, _ in tags] == ["script", "mf-playground", "a"]
    assert tags[1][1] == view == settings_in(tags[2][1]["href"])
    playground.click("Iframe")
    tags = tags_in(dialog.get_by_role("textbox", name="Iframe").input_value())
    assert [tag for tag, _ in tags] == ["iframe", "p", "a"]
    assert settings_in(tags[0][1]["src"]) == view
