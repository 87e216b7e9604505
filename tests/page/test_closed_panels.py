"""A panel that has been closed does no more work."""

from playwright.sync_api import expect

COUNT_RENDERS = """panel => {
  const render = panel.render.bind(panel);
  window.renders ??= {};
  renders[panel.localName] = 0;
  panel.render = () => {
    if (!panel.isConnected) renders[panel.localName]++;
    return render();
  };
}"""


def test_a_closed_panel_stops_following_the_run(visit):
    playground = visit("data=miniature&epochs=5")
    page, names = playground.page, ["vectors", "matrix", "step", "recommend", "compare", "tune"]
    for name in names:
        playground.set(tab=name, wait=None)
        page.locator(f"mf-panels-{name}").evaluate(COUNT_RENDERS)
    playground.set(tab=None, epochs=9)
    expect(page.get_by_text("epoch 9 of 9")).to_be_visible()
    assert page.evaluate("renders") == {f"mf-panels-{name}": 0 for name in names}
