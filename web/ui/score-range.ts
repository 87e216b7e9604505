import { scaleLinear } from "d3-scale";

export function isError(metric: string): boolean {
  return metric === "rmse" || metric === "mae";
}

/** A round range for an axis of scores. One that is off the chart at `ceiling` flattens nothing. */
export function scoreRange(scores: number[], ceiling = Infinity): [number, number] {
  if (!scores.length) return [0, 1];
  const low = scores.reduce((a, b) => Math.min(a, b));
  const top = scores.reduce((a, b) => Math.max(a, b));
  const high = Math.min(top, Math.max(ceiling, 1.5 * low));
  const pad = 0.05 * (high - low) || 0.02 * high || 0.1;
  return scaleLinear([Math.max(0, low - pad), high + pad], [0, 1])
    .nice()
    .domain() as [number, number];
}
