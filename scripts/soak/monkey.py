"""Random actions. Nothing may throw or stick, and the screen must end as a fresh run would."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, Page, TimeoutError

INPUTS = sorted((Path(__file__).parents[2] / "tests/data/inputs").glob("*.csv"))
CHECK_EVERY = 100
# Engine faults are logged to the console, so they count too.
RECORDER = (
    "for (const type of ['mf-done', 'mf-error']) addEventListener(type, () => window.ended = type)"
)
SETTLED = "!document.querySelector('mf-playground').shadowRoot.querySelector('[aria-busy=true]')"
SHOWN = "[data-reading], [data-diagnosis], .formulas"


def random_session(browser: Browser, url: str, actions: int, seed: int) -> list[str]:
    random, faults = Random(seed), list[str]()
    with browser.new_context(locale="en-GB") as context:
        context.add_init_script(RECORDER)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error.stack}"))
        page.on(
            "console",
            lambda m: faults.append(f"{page.url}: {m.text}") if m.type == "error" else None,
        )
        page.goto(url)
        page.wait_for_function("window.ended")
        page.set_default_timeout(1000)
        for done in range(1, actions + 1):
            [action] = random.choices(list(_ACTIONS), list(_ACTIONS.values()))
            with suppress(TimeoutError):  # the control went away under the hand
                action(page, random)
            page.wait_for_timeout(random.choice([0, 0, 20, 150]))
            if done % CHECK_EVERY == 0 or done == actions:
                faults += _differences(page, url)
    return faults


def _differences(page: Page, url: str) -> list[str]:
    page.keyboard.press("Escape")
    playground = page.locator("mf-playground").first
    settings = playground.evaluate("element => element.settings")
    if any(value.startswith("local:") for value in settings.values()):
        page.get_by_label("Data", exact=True).select_option("music")
    # A new setting lets go of the scrubber, and a short run keeps the wait short.
    playground.evaluate(
        "e => { e.settings = { ...e.settings, epochs: 3, 'split-seed': Date.now() % 99991 } }"
    )
    try:
        page.wait_for_function(SETTLED, timeout=120_000)
    except TimeoutError:
        return [f"{page.url}: still busy after two minutes"]
    if page.locator(".status.wrong").count():
        return []  # refused with a message, and the run before it stays on screen
    settings = playground.evaluate("element => element.settings")
    with page.context.new_page() as fresh:
        fresh.goto(f"{url}#{urlencode(settings)}")
        fresh.wait_for_function("window.ended", timeout=120_000)
        ours, theirs = (each.locator(SHOWN).all_inner_texts() for each in (page, fresh))
    return [] if ours == theirs else [f"{page.url}: shows {ours}, but a fresh run shows {theirs}"]


def _any(candidates: Locator, random: Random) -> Locator:
    visible = candidates.filter(visible=True)
    return visible.nth(random.randrange(visible.count() or 1))


def _slide(page: Page, random: Random) -> None:
    _any(page.locator("input[type=range]:enabled"), random).evaluate(
        """(slider, share) => {
          slider.value = +slider.min + share * (slider.max - slider.min);
          slider.dispatchEvent(new Event("input", { bubbles: true }));
        }""",
        random.choice([0, 1, random.random(), random.random() / 3, random.random() / 3]),
    )


def _type(page: Page, random: Random) -> None:
    box = _any(page.locator("input[type=text]:enabled"), random)
    box.fill(random.choice(["0", "1", "3", "0.5", "0,05", "-2", "1e9", "", "<b>x"]))
    box.press("Enter")


def _select(page: Page, random: Random) -> None:
    select = _any(page.locator("select:not(.top select):enabled"), random)
    select.select_option(index=random.randrange(select.locator("option").count() or 1))


def _press(page: Page, random: Random) -> None:
    _any(page.locator(".main button:enabled, summary, input[type=checkbox]"), random).click()


def _open_tab(page: Page, random: Random) -> None:
    _any(page.locator(".tabs button"), random).click()


def _point(page: Page, random: Random) -> None:
    chart = _any(page.locator("[data-chart]"), random)
    if box := chart.bounding_box():
        chart.click(
            position={"x": random.random() * box["width"], "y": random.random() * box["height"]}
        )


def _load_file(page: Page, random: Random) -> None:
    try:
        page.get_by_role("button", name="Your data", exact=True).click()
        page.locator("dialog input[type=file]").first.set_input_files(random.choice(INPUTS))
        page.wait_for_timeout(random.choice([0, 300]))
    finally:
        page.keyboard.press("Escape")


def _resize(page: Page, random: Random) -> None:
    page.set_viewport_size({"width": random.choice([320, 375, 600, 1280, 1920]), "height": 720})


def _go_back(page: Page, random: Random) -> None:
    page.evaluate("navigation.canGoBack && history.back()")


_ACTIONS: dict[Callable[[Page, Random], None], int] = {
    **{_slide: 20, _type: 6, _select: 18, _press: 24, _open_tab: 12},
    **{_point: 8, _load_file: 3, _resize: 4, _go_back: 5},
}
