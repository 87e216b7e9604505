"""Downloads that fail and workers that die: the page says so, and carries on."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import mfplay
from static_server import Handler, serve

DAMAGE = {
    "cut off": lambda body: body[: len(body) // 2],
    "corrupt": lambda body: body[:2000] + bytes(50_000) + body[52_000:],
    "missing": None,
}


def damaging(part, damage):
    class Damaging(Handler):
        mended = False

        def do_GET(self):
            if part not in self.path or Damaging.mended:
                return super().do_GET()
            if damage is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Cache-Control", "max-age=600")
            self.end_headers()
            return self.wfile.write(damage(Path(self.translate_path(self.path)).read_bytes()))

    return Damaging


@pytest.mark.parametrize(
    ("part", "damage"),
    [
        (".wasm", "corrupt"),
        ("start-stdlib", "cut off"),
        ("start-numpy", "corrupt"),
        ("start-engine", "missing"),
        ("assets/worker", "missing"),
        ("films-full", "cut off"),
    ],
)
def test_a_bad_download_gets_a_message_and_a_retry(visit, part, damage):
    server = damaging(part, DAMAGE[damage])
    with serve(handler=server) as url:
        playground = visit("data=films-full&epochs=1", wait="mf-error", url=url)
        expect(playground.page.get_by_role("alert")).to_contain_text("Check your connection")
        # The browser's own words, such as "TypeError: …", would not be translated.
        expect(playground.page.get_by_role("alert")).to_have_text(re.compile(r"^[^:]*\.$"))
        server.mended = True
        playground.click("Try again")
        assert playground.wait()["epochs"] == 1
        expect(playground.page.get_by_role("alert")).to_have_count(0)
        playground.page.close()  # before its server goes
    playground.faults.clear()  # the browser logs the bad download


@pytest.mark.parametrize(
    ("death", "words"),
    [
        ("setTimeout(() => { throw new Error('gone') })", "stopped unexpectedly"),
        pytest.param("close()", "stopped answering", marks=pytest.mark.slow),
    ],
)
def test_a_dead_worker_is_replaced_with_the_settings_intact(visit, death, words):
    playground = visit("k=3&epochs=5")
    page = playground.page
    page.workers[0].evaluate(f"() => {{ setTimeout(() => {{ {death} }}, 50) }}")
    page.wait_for_timeout(300)
    if words == "stopped answering":
        playground.set(seed=0, wait=None)
    expect(page.get_by_role("alert")).to_contain_text(words, timeout=40_000)
    playground.forget_events()
    playground.click("Try again")
    assert playground.wait()["heldoutRmse"] == pytest.approx(
        mfplay.fit(k=3, epochs=5).heldout_rmse[-1]
    )
    expect(playground.panel("map").locator("svg text").first).to_be_visible()
    playground.faults.clear()

    # Only after a fault does a new worker pass over the browser's cache.
    assert page.workers[-1].evaluate("self.name") == "retry"
    with page.workers[-1].expect_event("close"):
        element = page.query_selector("mf-playground")
        element.evaluate("element => element.remove()")
    with page.expect_worker() as started:
        element.evaluate("element => document.body.append(element)")
    assert started.value.evaluate("self.name") == "mf-playground"


def test_a_panel_that_failed_to_download_is_tried_again_in_place(visit):
    playground = visit("data=worked")
    page = playground.page
    # Export's own script fails, and then Tune fails on a script that it shares with Compare.
    for lost, attempt, sign in [
        ("**/assets/*.js*", lambda: playground.click("Export"), "Save experiment"),
        ("**/assets/long-job*", lambda: playground.set(tab="tune", wait=None), "Run the sweep"),
    ]:
        page.route(lost, lambda route: route.abort())
        attempt()
        expect(page.get_by_role("alert")).to_contain_text("could not be downloaded")
        page.unroute(lost)
        playground.click("Try again")
        expect(page.get_by_role("button", name=sign)).to_be_enabled()
        page.keyboard.press("Escape")
    playground.set(tab="compare", wait=None)
    expect(page.get_by_role("button", name="Pin this run")).to_be_enabled()
    playground.faults.clear()


def test_a_stalled_download_shows_gives_way_and_times_out(visit, site):
    playground = visit(url=f"{site}licences.html", wait=None)
    page, held = playground.page, []
    page.clock.install()
    for name in "start-numpy*", "films-full*", "far.csv":
        page.route(f"**/{name}", lambda route: held.append(route))

    def gives_up(words):
        page.clock.run_for(25_000)
        expect(page.get_by_role("alert")).to_contain_text(words)

    with page.expect_request("**/start-numpy*"):
        page.goto(f"{site}#data=worked&epochs=1")
    expect(page.get_by_role("progressbar", name="Downloading Python")).to_be_visible()
    page.wait_for_timeout(1000)  # for the other files to arrive
    gives_up("Python could not be loaded")
    page.unroute("**/start-numpy*")
    playground.click("Try again")
    playground.wait()

    for data, words in ("films-full", "could not be downloaded"), ("far.csv", "has stalled"):
        playground.set(data=data, wait=None)
        expect(page.get_by_role("progressbar", name=f"Downloading {data}")).to_be_visible()
        assert playground.set(data="miniature")["epochs"] == 1
        playground.set(data=data, wait=None)
        expect(page.get_by_role("progressbar", name=f"Downloading {data}")).to_be_visible()
        gives_up(words)
    page.unroute("**/films-full*")
    assert playground.set(data="films-full")["epochs"] == 1
    assert len(playground.events("mf-epoch")) == 1
    playground.faults.clear()


def test_a_shared_download_ends_with_the_last_wait_and_can_be_tried_again(visit, site, host):
    element = '<mf-playground data="worked" panels="error" model="biases"></mf-playground>'
    script = f'<script type="module" src="{site}mf-playground.js"></script>'
    playground = visit(url=host(script + 2 * element))
    page, held, ended = playground.page, [], []
    embeds = page.locator("mf-playground").all()
    page.wait_for_function("events.filter((e) => e.type === 'mf-done').length === 2")
    page.route("**/far.csv", lambda route: held.append(route))
    page.on("requestfailed", lambda request: ended.append(request.url))

    def choose(embed):
        embed.evaluate("element => element.setAttribute('data', 'far.csv')")
        expect(embed.get_by_role("progressbar", name="Downloading far.csv")).to_be_visible()

    def cancel(embed):
        embed.get_by_role("button", name="Cancel").click()
        expect(embed).to_have_attribute("data", "worked")

    for embed in embeds:
        choose(embed)
    playground.set(reg=1, wait=None)
    cancel(embeds[0])
    expect(embeds[0].get_by_role("progressbar")).to_have_count(0)
    assert (len(held), ended) == (1, [])
    with page.expect_event("requestfailed", timeout=5000):
        cancel(embeds[1])

    for embed in embeds:
        choose(embed)
    held[1].abort()
    page.route("**/far.csv", lambda route: route.fulfill(body="a,x,3\nb,y,4\nb,x,5\n"))
    for embed in reversed(embeds):
        playground.forget_events()
        embed.get_by_role("button", name="Try again").click()
        playground.wait()
    playground.faults.clear()


def test_a_panel_asks_again_if_its_run_went_while_it_was_downloading(visit):
    playground, held = visit("data=worked"), []
    playground.page.route("**/checking*.pack", lambda route: held.append(route))
    with playground.page.expect_request("**/checking*.pack"):
        playground.set(tab="own", wait=None)
    for epochs in 2, 3, 4:
        playground.set(epochs=epochs)
    held[0].continue_()
    expect(playground.panel("own").get_by_text("def sgd_step")).to_be_visible()


def test_cancelling_a_links_first_run_leads_to_the_defaults(visit, site):
    playground = visit(url=f"{site}licences.html", wait=None)
    page, held = playground.page, []
    page.route("**/far.csv", lambda route: held.append(route))
    page.goto(f"{site}#data=far.csv&k=3&theme=dark")
    expect(page.get_by_role("progressbar", name="Downloading far.csv")).to_be_visible()
    with page.expect_event("requestfailed", lambda request: request.url.endswith("far.csv")):
        playground.click("Cancel")
    assert playground.wait()["heldoutRmse"] == pytest.approx(mfplay.fit().heldout_rmse[-1])
    assert page.url == f"{site}#theme=dark"
