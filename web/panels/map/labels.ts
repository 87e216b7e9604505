// Chooses which titles to print, so that none overlaps another.
import { least } from "d3-array";

interface Spot {
  x: number;
  y: number;
}

export interface Candidate extends Spot {
  key: string;
  text: string;
  strong?: boolean;
  /** The side of its point that it is showing on. It stays there while it can, so as not to hop. */
  side?: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export type Label = Candidate & Box;

const HEIGHT = 14;
const GAP = 6;
const CELL = 4;
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map<string, number>();
document.fonts.addEventListener("loadingdone", () => widths.clear());

function widthOf(text: string, strong = false): number {
  if (!widths.has(text) && ruler) {
    ruler.font = '11.5px "MF Inter", system-ui, sans-serif';
    widths.set(text, ruler.measureText(text).width);
  }
  return (widths.get(text) ?? 0) * (strong ? 1.08 : 1);
}

function overlap(a: Box, b: Box): boolean {
  const apartX = a.left > b.left + b.width + GAP || b.left > a.left + a.width + GAP;
  return !apartX && a.top < b.top + b.height + 2 && b.top < a.top + a.height + 2;
}

/** Counts the dots under a box, on a coarse grid so that it costs little a frame. */
function crowding(dots: Spot[], frame: Box): (box: Box) => number {
  const cell = (pixels: number) => Math.floor(pixels / CELL);
  const columns = cell(frame.left + frame.width) + 1;
  const counts = new Uint16Array(columns * (cell(frame.top + frame.height) + 1));
  for (const { x, y } of dots) {
    const n = cell(y) * columns + cell(x);
    if (x >= 0 && cell(x) < columns) counts[n] = (counts[n] ?? 0) + 1;
  }
  return ({ left, top, width, height }) => {
    let count = 0;
    for (let row = cell(top); row <= cell(top + height - 1); row++)
      for (let column = cell(left); column <= cell(left + width); column++)
        count += counts[row * columns + column] ?? 0;
    return count;
  };
}

/**
 * Earlier candidates win. Each takes the side of its point that hides the fewest dots. A title that
 * would hide a crowd is left out, unless it is strong: zooming in makes room for it.
 */
export function placeLabels(
  candidates: Candidate[],
  dots: Spot[],
  frame: Box,
  most: number,
  taken: Box[],
): Label[] {
  const labels: Label[] = [];
  const seen = new Set<string>();
  const hides = crowding(dots, frame);
  const tolerated = 1 + dots.length / 400;
  const inFrame = (box: Box) =>
    box.left >= frame.left &&
    box.top >= frame.top &&
    box.left + box.width <= frame.left + frame.width &&
    box.top + box.height <= frame.top + frame.height;
  for (const candidate of candidates) {
    if (labels.length >= most) break;
    if (seen.has(candidate.key)) continue;
    seen.add(candidate.key);
    const { x, y, strong } = candidate;
    const width = widthOf(candidate.text, strong);
    const places = [
      [x + GAP, y - HEIGHT / 2],
      [x - GAP - width, y - HEIGHT / 2],
      [x - width / 2, y - HEIGHT - 4],
      [x - width / 2, y + 4],
    ] as const;
    const free = places
      .map(([left, top], side) => ({ left, top, width, height: HEIGHT, side }))
      .filter(
        (box) =>
          inFrame(box) &&
          (strong || hides(box) <= tolerated + (candidate.side === box.side ? 1 : 0)) &&
          !labels.some((other) => overlap(box, other)) &&
          !taken.some((other) => overlap(box, other)),
      );
    const box = free.find(({ side }) => side === candidate.side) ?? least(free, hides);
    if (box) labels.push({ ...candidate, ...box });
  }
  return labels;
}
