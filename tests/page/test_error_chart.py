"""The labels inside the error chart leave its curves in view."""

from playwright.sync_api import expect

# Walks along each curve as the browser drew it, and names every label that it passes under.
COVERING = """svg => {
  const curves = [...svg.querySelectorAll('path[stroke-width="2.25"]')];
  const points = curves.flatMap((path) =>
    Array.from({ length: path.getTotalLength() + 2 }, (_, n) => path.getPointAtLength(n)));
  const labels = [...svg.querySelectorAll("text.halo")];
  const covers = ({ x, y, width, height }) =>
    points.some((p) => p.x > x && p.x < x + width && p.y > y && p.y < y + height);
  return labels.filter((text) => covers(text.getBBox())).map((text) => text.textContent);
}"""


def test_no_label_covers_a_curve(visit):
    playground = visit("reg=0&reg-bias=same&lr=0.01&start-std=0.1", reduced_motion="reduce")
    chart = playground.page.locator('[data-chart="error"]')
    for settings in (
        {"k": 0, "epochs": 20},
        {"k": 30, "epochs": 25},
        {"k": 30, "epochs": 50},
        {"k": 30, "epochs": 50, "reg": 1},
    ):
        playground.set(**settings)
        expect(playground.page.get_by_text("epoch {epochs} of".format(**settings))).to_be_visible()
        expect(chart.locator("text.halo")).to_have_count(3)  # two baselines and the best epoch
        assert chart.evaluate(COVERING) == [], settings


def test_a_far_worse_last_run_leaves_the_axis_to_this_one(visit):
    playground = visit("model=svd-imputed&fill=zero", reduced_motion="reduce")
    chart = playground.page.locator('[data-chart="error"]')
    expect(chart).to_contain_text("2.0")
    playground.set(fill="mean")
    expect(chart).to_contain_text("0.90")
    expect(chart).not_to_contain_text("last run")
    playground.set(fill="item-mean")
    expect(chart).to_contain_text("last run")
