"""Random actions. Nothing may throw or stick, and the screen must end as a fresh run would."""

from collections import Counter
from random import Random
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, TimeoutError

from soak.actions import ACTIONS, NotOnScreenError, choose

CHECK_EVERY = 100
# Engine faults are logged to the console, so they count too.
RECORDER = (
    "for (const type of ['mf-done', 'mf-error']) addEventListener(type, () => window.ended = type)"
)
SETTLED = "!document.querySelector('mf-playground').shadowRoot.querySelector('[aria-busy=true]')"
SHOWN = "[data-reading], [data-diagnosis]"


def random_session(
    browser: Browser, url: str, actions: int, seed: int
) -> tuple[list[str], Counter[str]]:
    """The faults, and how often each action could be carried through."""
    random, faults = Random(seed), list[str]()
    carried = Counter({action.__name__: 0 for action in ACTIONS})
    with browser.new_context(locale="en-GB") as context:
        context.add_init_script(RECORDER)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(f"{page.url}: {error.stack}"))
        page.on(
            "console",
            lambda m: faults.append(f"{page.url}: {m.text}") if m.type == "error" else None,
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(url)
        page.wait_for_function("window.ended")
        page.set_default_timeout(3000)
        for done in range(1, actions + 1):
            [action] = random.choices(list(ACTIONS), list(ACTIONS.values()))
            try:
                action(page, random)
                carried[action.__name__] += 1
            except (TimeoutError, NotOnScreenError):  # the control went away under the hand
                page.keyboard.press("Escape")
            page.wait_for_timeout(random.choice([0, 0, 20, 150]))
            if done % CHECK_EVERY == 0 or done == actions:
                faults += _differences(page, url)
    return faults, carried


def _differences(page: Page, url: str) -> list[str]:
    page.keyboard.press("Escape")
    playground = page.locator("mf-playground").first
    # A fresh page has neither this one's files nor its code, and is at no step of a lesson.
    choose(page, lesson=None, present=None)
    settings = playground.evaluate("element => element.settings")
    if any(value.startswith(("local:", "own-")) for value in settings.values()):
        playground.evaluate("element => { element.settings = { data: 'music' } }")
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
        # A refused setting is an error too, and the run goes on without it.
        fresh.wait_for_function(f"window.ended && {SETTLED}", timeout=120_000)
        ours, theirs = _shown(page), _shown(fresh)
    return [] if ours == theirs else [f"{page.url}: shows {ours}, but a fresh run shows {theirs}"]


def _shown(page: Page) -> list[str]:
    formulas = page.locator(".formulas mf-formula").evaluate_all(
        "all => all.map(f => f.getAttribute('tex'))"
    )
    return [*page.locator(SHOWN).all_inner_texts(), *formulas]
