// What charts share: a switch to the same numbers as a table, a y axis, and labels that keep apart.
import type { ScaleLinear } from "d3-scale";
import { css, svg, type TemplateResult } from "lit";
import type { Locale } from "../state/locale";
import { iconButton } from "./icons";
import type { Part } from "./part";

export const LABEL_HEIGHT = 14;
/** Of an average letter in a label, in pixels. */
export const LETTER = 6.4;

/** Puts the switch in the chart's corner. */
export const cornerStyles = css`
  :host { position: relative; }
  button { position: absolute; top: -4px; right: 0; color: var(--muted); }
  table { width: 100%; }
`;

export class TableSwitch {
  on = false;

  constructor(private readonly host: Part) {}

  button(): TemplateResult {
    const label = this.host.store.t(this.on ? "chart.picture" : "chart.table");
    return iconButton(this.on ? "close" : "table", label, () => {
      this.on = !this.on;
      this.host.requestUpdate();
    });
  }
}

/** Grid lines from `left` to `right`, each with its number. */
export function yAxis(
  locale: Locale,
  y: ScaleLinear<number, number>,
  count: number,
  [left, right]: [number, number],
): TemplateResult[] {
  const ticks = y.ticks(count);
  const step = Math.abs((ticks[1] ?? 1) - (ticks[0] ?? 0));
  const decimals = Math.min(8, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9)));
  return ticks.map(
    (tick) => svg`<path d="M${left} ${y(tick)}H${right}" stroke="var(--grid)" />
      <text x=${left - 7} y=${y(tick) + 4} text-anchor="end">${locale.number(tick, decimals)}</text>`,
  );
}

/** Moves labels apart until none overlaps, keeping them above `floor`. */
export function spread<T extends { y: number }>(labels: T[], floor: number): T[] {
  const sorted = labels.map((label) => ({ ...label })).sort((a, b) => a.y - b.y);
  let limit = -Infinity;
  for (const label of sorted) {
    label.y = Math.max(label.y, limit);
    limit = label.y + LABEL_HEIGHT;
  }
  limit = floor;
  for (const label of [...sorted].reverse()) {
    label.y = Math.min(label.y, limit);
    limit = label.y - LABEL_HEIGHT;
  }
  return sorted;
}
