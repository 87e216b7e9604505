// The curves of the student's rule, over those of the built-in one.
import type { Trial as Result } from "#py/page/views/code";
import type { Store } from "../../state/store";
import type { Chart, Line } from "../../ui/line-chart";
import { type Curve, curvePoints, scoreAxis, scoreRange } from "../../ui/scores";

/** `earlier`: the rule or the settings on screen are no longer those that it ran with. */
export function trialChart(store: Store, result: Result, earlier: boolean): Chart {
  const { t } = store;
  const lines = (curve: Curve, whose: "yours" | "earlier" | "built-in"): Line[] =>
    (["train", "heldout"] as const).map((which) => ({
      label: t(`code.line.${whose}.${which}`),
      colour: whose === "built-in" ? "var(--muted)" : `var(--${which})`,
      points: curvePoints(curve, which),
    }));
  const [builtIn, yours] = [
    lines(result.builtIn, "built-in"),
    lines(result.yours, earlier ? "earlier" : "yours"),
  ];
  const heights = (some: Line[]) => some.flatMap((line) => line.points.map(([, y]) => y));
  // An error on its way to diverging must not flatten everything else.
  const ceiling = Math.max(2 * (heights(builtIn)[0] ?? 0), ...heights(builtIn));
  const domain = scoreRange(heights([...builtIn, ...yours]), ceiling);
  const epoch = result.divergedAt;
  return {
    name: "own-rule",
    description: t("code.chart", { metric: t(`setting.metric.${result.metric}`) }),
    x: { label: t("epoch"), domain: [0, result.epochs], whole: true },
    y: { label: scoreAxis(store, result.metric, result.inForce), domain },
    lines: [...builtIn, ...yours].filter((line) => line.points.length),
    wall: epoch ? { x: epoch, label: t("error.diverged", { epoch }) } : undefined,
  };
}
