// What the panel's charts share: a table of the same numbers, and points that can be chosen.
import { css, html, nothing, svg, type TemplateResult } from "lit";
import { cornerStyles, TableSwitch } from "../../ui/chart-parts";
import { Part } from "../../ui/part";
import { Size } from "../../ui/size";
import { type Cell, numbers } from "./numbers";

interface Choosable {
  /** Each point's spoken name. */
  labels: string[];
  best: number | null;
  inUse: number;
  choose(point: number): void;
}

export interface FigureData {
  /** Names an exported file. */
  name: string;
  description: string;
  /** How to read the picture. The table does without it. */
  caption?: string;
  /** The heading, then the rows. */
  table(): Cell[][];
  points?: Choosable;
}

export type Box = [x: number, y: number, width: number, height: number];

/** The label under a column. Labels that would touch are slanted. */
export function columnLabel(label: string, x: number, bottom: number, slant: boolean) {
  return svg`<text class=${slant ? "end" : "middle"}
    transform="translate(${x + (slant ? 5 : 0)} ${bottom + 15}) rotate(${slant ? -40 : 0})">${label}</text>`;
}

export abstract class Figure<Data extends FigureData> extends Part {
  static override properties = {
    data: { attribute: false },
    focused: { state: true },
  };
  static override styles = [
    Part.styles,
    cornerStyles,
    css`
      svg[data-chart] { display: block; }
      mf-tune-numbers { padding-top: 30px; }
      p { margin-top: 12px; }
      .target { fill: transparent; cursor: pointer; }
      .target:hover { fill: var(--ink); fill-opacity: 0.06; }
      .target:focus { outline: none; }
      .target:focus-visible { stroke: var(--accent); stroke-width: 2.5px; }
      svg .middle { text-anchor: middle; }
      svg .end { text-anchor: end; }
    `,
  ];
  declare data: Data;
  declare private focused?: number;
  private readonly asTable = new TableSwitch(this);
  private readonly size = new Size(this);

  /** It may be wider than it is offered, and then scrolls. */
  protected abstract picture(width: number): {
    width: number;
    height: number;
    body: TemplateResult;
  };

  override render() {
    return html`${this.asTable.on ? numbers(this.store, this.data.description, this.data.table()) : this.size.width ? this.drawing() : nothing}
      ${this.asTable.button()}`;
  }

  private drawing() {
    const { name, description, caption, points } = this.data;
    const { width, height, body } = this.picture(Math.floor(this.size.width));
    return html`<div class="scrolls" tabindex=${!points && width > this.size.width ? 0 : nothing}>
      <svg data-chart=${name} width=${width} height=${height} role=${points ? "group" : "img"}
        aria-label=${description}>${body}</svg></div>
      ${caption ? html`<p class="small muted">${caption}</p>` : nothing}`;
  }

  /** A button over each point, with one tab stop for them all. `across` and `up` are the arrow keys' strides. */
  protected targets(boxOf: (point: number) => Box, across: number, up: number) {
    const { points } = this.data;
    if (!points) return nothing;
    const stop = Math.min(this.focused ?? Math.max(0, points.inUse), points.labels.length - 1);
    const strides: Record<string, number> = {
      ArrowRight: across,
      ArrowLeft: -across,
      ArrowUp: up,
      ArrowDown: -up,
    };
    const press = (event: KeyboardEvent, n: number) => {
      const stride = strides[event.key];
      if (stride) this.renderRoot.querySelectorAll<SVGElement>(".target")[n + stride]?.focus();
      else if (event.key === "Enter" || event.key === " ") points.choose(n);
      else return;
      event.preventDefault();
    };
    return points.labels.map((label, n) => {
      const [x, y, width, height] = boxOf(n);
      const focus = () => {
        this.focused = n;
      };
      return svg`<rect class="target" fill="none" x=${x} y=${y} width=${width} height=${height} rx="4" role="button"
        tabindex=${n === stop ? 0 : -1} aria-pressed=${n === points.inUse}
        @click=${() => points.choose(n)} @focus=${focus} @keydown=${(event: KeyboardEvent) => press(event, n)}><title>${label}</title></rect>`;
    });
  }
}
