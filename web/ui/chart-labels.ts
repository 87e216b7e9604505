// Where the labels inside a line chart go: beside what they name, wherever they hide the least.
import { least, pairs, range } from "d3-array";
import { LABEL_HEIGHT, LETTER } from "./chart-parts";

type Pixel = readonly [x: number, y: number];

export interface Box {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

const CLEARANCE = 4;
const MARK_RADIUS = 7;
const PLACES_ALONG_A_RULE = 7;

/** Labels that are placed first get the best places. */
export class Labels {
  private readonly taken: Box[] = [];

  /** Curves run from left to right. `rules` are the heights of the dotted lines. */
  constructor(
    private readonly plot: Box,
    private readonly curves: Pixel[][],
    private readonly rules: number[],
  ) {}

  /** Under the point, or else over it. */
  forMark(text: string, [x, y]: Pixel): Box {
    const { plot } = this;
    const width = LETTER * text.length;
    const right = Math.min(plot.right, Math.max(plot.left + width, x + width / 2));
    const [top, bottom] = [y - MARK_RADIUS, y + MARK_RADIUS];
    this.taken.push({ left: x - MARK_RADIUS, right: x + MARK_RADIUS, top, bottom });
    return this.best(width, [right], [bottom + 2, top - 2 - LABEL_HEIGHT]);
  }

  /** As far right as it can be, and over the line rather than under it. */
  forRule(text: string, y: number): Box {
    const { left, right } = this.plot;
    const width = LETTER * text.length;
    const stride = Math.max(0, right - left - width) / (PLACES_ALONG_A_RULE - 1);
    const rights = range(PLACES_ALONG_A_RULE).map((n) => right - n * stride);
    return this.best(width, rights, [y - LABEL_HEIGHT - 1, y + 1]);
  }

  private best(width: number, rights: number[], tops: number[]): Box {
    const places = rights.flatMap((right) =>
      tops.map((top) => ({ left: right - width, right, top, bottom: top + LABEL_HEIGHT })),
    );
    const box = least(places, (place) => this.harm(place)) as Box;
    this.taken.push(box);
    return box;
  }

  /** Covering other text is worst, then covering a curve, then covering a dotted line. */
  private harm(box: Box): number {
    const onText = box.bottom > this.plot.bottom || this.taken.some((other) => overlap(box, other));
    return (
      100 * Number(onText) +
      10 * this.curves.filter((curve) => crosses(curve, box)).length +
      this.rules.filter((y) => y > box.top && y < box.bottom).length
    );
  }
}

function overlap(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function crosses(curve: Pixel[], box: Box): boolean {
  const [left, right] = [box.left - CLEARANCE, box.right + CLEARANCE];
  // The first point stands twice, so that a curve of one point is a segment too.
  return pairs([...curve.slice(0, 1), ...curve]).some(([[x0, y0], [x1, y1]]) => {
    if (x1 < left || x0 > right) return false;
    const at = (x: number) => y0 + ((y1 - y0) * (x - x0)) / (x1 - x0 || 1);
    const ends = [at(Math.max(left, x0)), at(Math.min(right, x1))];
    return Math.min(...ends) < box.bottom + 2 && Math.max(...ends) > box.top - 2;
  });
}
