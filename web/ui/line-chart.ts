// <mf-line-chart .store .chart>: lines labelled directly, with the same numbers as a table.
import { scaleLinear, scaleLog } from "d3-scale";
import { pointer } from "d3-selection";
import { line } from "d3-shape";
import { css, html, nothing, svg } from "lit";
import { type Box, Labels } from "./chart-labels";
import { cornerStyles, LETTER, spread, TableSwitch, tickFormat, yAxis } from "./chart-parts";
import { Glide } from "./glide";
import { define, Part } from "./part";
import { Size } from "./size";

export type Point = readonly [x: number, y: number];

export interface Line {
  label: string;
  colour: string;
  points: readonly Point[];
  /** A ghost is thin and pale, and stays out of the table. */
  ghost?: boolean;
  dots?: boolean;
  /** As in SVG's `stroke-dasharray`. */
  dashes?: string;
}

export interface Chart {
  /** Names an exported file. */
  name: string;
  description: string;
  x: { label: string; domain: Point; whole?: boolean; bare?: boolean };
  y: { label: string; domain: Point; log?: boolean };
  lines: Line[];
  rules?: { label: string; y: number }[];
  marks?: { label: string; at: Point; colour: string }[];
  /** A labelled upright line, such as where training diverged. */
  wall?: { label: string; x: number };
  /** Each line has a dot at this x, and is paler beyond it. */
  cursor?: number;
  onPick?(x: number): void;
}

type Scale = (value: number) => number;
const MARGIN = { top: 26, right: 66, bottom: 38, left: 42 };
const GAP = 9;
const FEW_LINES = 4;

class LineChart extends Part {
  static override properties = { chart: { attribute: false }, pointed: { state: true } };
  static override styles = [
    Part.styles,
    cornerStyles,
    css`
      :host { height: var(--chart-height, 300px); }
      svg[data-chart], .scrolls { position: absolute; inset: 0; }
      .scrolls { top: 30px; }
      .pickable { cursor: crosshair; touch-action: pan-y; -webkit-user-select: none; user-select: none; }
    `,
  ];
  declare chart: Chart;
  /** The label under the pointer, whose line stands out from a crowd. */
  declare private pointed?: string;
  private readonly asTable = new TableSwitch(this);
  private readonly size = new Size(this);
  private readonly domain = new Glide(this);

  override render() {
    return html`${this.asTable.on ? this.table() : this.size.width ? this.picture() : nothing}
      ${this.asTable.button()}`;
  }

  private picture() {
    const { chart } = this;
    const { width, height } = this.size;
    const longest = Math.max(0, ...chart.lines.map((each) => each.label.length));
    const right =
      width - Math.min(width / 3, Math.max(MARGIN.right, LETTER * longest + 12)) - this.gap + GAP;
    const [left, top, bottom] = [MARGIN.left, MARGIN.top, height - MARGIN.bottom];
    const [low, high] = chart.y.domain;
    const domain = this.domain.towards([low, high], (high - low) / 1000, chart.y.label);
    const x = scaleLinear().domain(chart.x.domain).range([left, right]);
    const y = (chart.y.log ? scaleLog().domain([low, high]) : scaleLinear().domain(domain)).range([
      bottom,
      top,
    ]);
    const most = Math.max(2, (right - left) / 70);
    const xTicks = (chart.x.bare ? [] : x.ticks(most)).filter(
      (tick) => !chart.x.whole || Number.isInteger(tick),
    );
    const { locale } = this.store;
    const format = tickFormat(locale, xTicks);
    const pick = (event: PointerEvent) => {
      if (event.buttons) chart.onPick?.(x.invert(pointer(event)[0]));
    };
    return html`<svg data-chart=${chart.name} width=${width} height=${height} role="img"
      aria-label=${chart.description} class=${chart.onPick ? "pickable" : ""}
      @pointerdown=${pick} @pointermove=${pick}>
      <clipPath id="plot"><rect x="0" y=${top - 4} width=${width} height=${Math.max(0, bottom - top + 8)} /></clipPath>
      <text x="0" y="11">${chart.y.label}</text>
      <text x=${(left + right) / 2} y=${height - 4} text-anchor="middle">${chart.x.label}</text>
      ${yAxis(locale, y, Math.max(3, (bottom - top) / 55), [left, right])}
      <path d="M${left} ${bottom}H${right}" stroke="var(--edge)" />
      ${xTicks.map(
        (tick) => svg`<path d="M${x(tick)} ${bottom}v4" stroke="var(--edge)" />
          <text x=${x(tick)} y=${bottom + 17} text-anchor="middle">${format(tick)}</text>`,
      )}
      <g clip-path="url(#plot)" fill="none" stroke-linejoin="round" stroke-linecap="round">
        ${chart.rules?.map((rule) => svg`<path d="M${left} ${y(rule.y)}H${right}" stroke="var(--muted)" stroke-dasharray="2 4" />`)}
        ${chart.lines.map((each) => svg`<g opacity=${this.opacityOf(each)}>${this.line(each, x, y)}</g>`)}
      </g>
      ${this.annotations(x, y, { left, right, top, bottom })}
    </svg>`;
  }

  private line({ points, colour, ghost, dots, dashes }: Line, x: Scale, y: Scale) {
    // Far off the chart, a coordinate would overflow the renderer.
    const path = line<Point>(
      (p) => x(p[0]),
      (p) => Math.max(-1e4, y(p[1])),
    ).digits(1);
    if (ghost)
      return svg`<path d=${path(points) ?? ""} stroke=${colour} stroke-width="1.5" opacity="0.28" />`;
    const cursor = this.chart.cursor ?? Infinity;
    const past = points.filter((point) => point[0] <= cursor);
    const dotted = dots ? points : past.slice(-1);
    return svg`
      <path d=${(past.length < points.length && path(points)) || ""} stroke=${colour} stroke-width="2" opacity="0.35" />
      <path d=${path(past) ?? ""} stroke=${colour} stroke-width="2.25" stroke-dasharray=${dashes ?? nothing} />
      ${dotted.map((p) => svg`<circle cx=${x(p[0])} cy=${y(p[1])} r="3.5" fill=${colour} />`)}`;
  }

  private annotations(x: Scale, y: Scale, box: Box) {
    const { lines, rules = [], marks = [], wall } = this.chart;
    const inside = (value: number) => Math.max(box.top, Math.min(box.bottom, y(value)));
    const ends = lines.flatMap((each) => {
      const last = each.points.at(-1);
      if (!last || !each.label) return [];
      return [{ ...each, tip: [x(last[0]), inside(last[1])] as const, y: inside(last[1]) + 4 }];
    });
    const curves = lines
      .filter((each) => !each.ghost)
      .map(({ points }) => points.map((point): Point => [x(point[0]), y(point[1])]));
    const labels = new Labels(
      box,
      curves,
      rules.map((rule) => inside(rule.y)),
    );
    const marked = marks.map(({ at, label, colour }) => {
      const [cx, cy] = [x(at[0]), inside(at[1])];
      const { left, right, bottom } = labels.forMark(label, [cx, cy]);
      return svg`<circle cx=${cx} cy=${cy} r="6" fill="none" stroke=${colour} stroke-width="1.5" />
        <text class="halo" x=${(left + right) / 2} y=${bottom - 3} text-anchor="middle" .style=${`fill: ${colour}`}>${label}</text>`;
    });
    const ruled = rules.map((rule) => {
      const { right, bottom } = labels.forRule(rule.label, inside(rule.y));
      return svg`<text class="halo" x=${right} y=${bottom - 3} text-anchor="end">${rule.label}</text>`;
    });
    return svg`${ruled}${marked}
      ${spread(ends, box.bottom + 4).map((end) => this.endLabel(end, box))}
      ${
        wall &&
        svg`<path d="M${x(wall.x)} ${box.top}V${box.bottom}" stroke="var(--danger)" stroke-width="1.5" stroke-dasharray="5 3" />
          <text class="halo" x=${x(wall.x)} dx=${x(wall.x) > box.right / 2 ? -8 : 8} y=${box.bottom - 10}
            text-anchor=${x(wall.x) > box.right / 2 ? "end" : "start"} .style=${"fill: var(--danger); font-weight: 600"}>${wall.label}</text>`
      }`;
  }

  /** Among many lines, a label is pushed from its own, and a leader takes the eye back. */
  private endLabel(end: Line & { tip: Point; y: number }, box: Box) {
    const { label, colour, ghost, tip, y } = end;
    const left = box.right + this.gap;
    const room = Math.floor((this.size.width - left) / LETTER);
    const crowded = this.gap > GAP;
    const leader = svg`<path data-leader d="M${tip[0]} ${tip[1]}H${box.right + 4}L${left - 3} ${y - 4}"
      fill="none" stroke=${colour} stroke-width="1" stroke-dasharray="1 2" />`;
    const point = (at?: string) => () => {
      this.pointed = crowded ? at : undefined;
    };
    return svg`<g opacity=${this.opacityOf(end)}>${crowded ? leader : nothing}
      <text @mouseenter=${point(label)} @mouseleave=${point()} x=${left} y=${y} .style=${ghost ? "" : `fill: ${colour}; font-weight: 600`}
        >${crowded && label.length > room ? `${label.slice(0, room - 1).trimEnd()}…` : label}</text></g>`;
  }

  private opacityOf({ label }: Line): number | typeof nothing {
    const other = this.chart.lines.some(
      (each) => each.label === this.pointed && each.label !== label,
    );
    return other ? 0.15 : nothing;
  }

  /** Between the plot and the lines' labels. */
  private get gap(): number {
    return this.chart.lines.length > FEW_LINES ? Math.min(44, this.size.width / 16) : GAP;
  }

  private table() {
    const { locale } = this.store;
    const lines = this.chart.lines.filter((each) => !each.ghost);
    const columns = lines.map((each) => new Map(each.points));
    const xs = [...new Set(columns.flatMap((column) => [...column.keys()]))].sort((a, b) => a - b);
    const cell = (value?: number) =>
      html`<td>${value === undefined ? "" : locale.number(value, 4)}</td>`;
    return html`<div class="scrolls" tabindex="0" role="group" aria-label=${this.chart.description}><table>
      <thead><tr><th>${this.chart.x.label}</th>${lines.map((each) => html`<th>${each.label}</th>`)}</tr></thead>
      <tbody>
        ${this.chart.rules?.map((rule) => html`<tr><th colspan=${lines.length}>${rule.label}</th>${cell(rule.y)}</tr>`)}
        ${xs.map((x) => html`<tr><th>${locale.number(x)}</th>${columns.map((column) => cell(column.get(x)))}</tr>`)}
      </tbody>
    </table></div>`;
  }
}

define("mf-line-chart", LineChart);
