// The curves of the student's rule, over those of the built-in one.
import type { Store } from "../../state/store";
import type { Chart, Line } from "../../ui/line-chart";
import type { Curve, Result } from "./trial";

export function trialChart({ t }: Store, result: Result): Chart {
  const lines = (curve: Curve, whose: "yours" | "built-in"): Line[] =>
    (["train", "heldout"] as const).map((which) => ({
      label: t(`code.line.${whose}.${which}`),
      colour: whose === "yours" ? `var(--${which})` : "var(--muted)",
      points: curve.flatMap((e) => (e[which] === null ? [] : [[e.epoch, e[which]] as const])),
    }));
  const [builtIn, yours] = [lines(result.builtIn, "built-in"), lines(result.yours, "yours")];
  const heights = (some: Line[]) => some.flatMap((line) => line.points.map(([, y]) => y));
  const all = heights([...builtIn, ...yours]);
  const low = all.length ? Math.min(...all) : 0;
  // An error on its way to diverging must not flatten everything else.
  const high = all.length
    ? Math.min(Math.max(...all), Math.max(2 * (heights(builtIn)[0] ?? low), ...heights(builtIn)))
    : 1;
  const pad = (high - low) * 0.06 || 0.05;
  const metric = t(`setting.metric.${result.metric}`);
  const axis = ["rmse", "mae"].includes(result.metric) ? "error.axis" : "error.axis.ranking";
  const epoch = result.divergedAt;
  return {
    name: "own-rule",
    description: t("code.chart", { metric }),
    x: { label: t("epoch"), domain: [0, result.epochs], whole: true },
    y: { label: t(axis, { metric, n: result.topN }), domain: [Math.max(0, low - pad), high + pad] },
    lines: [...builtIn, ...yours].filter((line) => line.points.length),
    wall: epoch ? { x: epoch, label: t("error.diverged", { epoch }) } : undefined,
  };
}
