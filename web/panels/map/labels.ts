// Chooses which titles to print, so that none overlaps another.

export interface Candidate {
  key: string;
  text: string;
  x: number;
  y: number;
  strong?: boolean;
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
const LONGEST = 26;
const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map<string, number>();
document.fonts.addEventListener("loadingdone", () => widths.clear());

/** Without its year and second title, which the tooltip gives. */
export function shortTitle(title: string): string {
  const bare = title.replace(/(?<=.) \(.*\)$/, "");
  // The end of a long title is what tells one film of a series from the next.
  const subtitle = bare.length > LONGEST ? bare.split(/: | - /).at(-1) : undefined;
  const text = subtitle && subtitle.length > 9 ? subtitle : bare;
  return text.length > LONGEST ? `${text.slice(0, LONGEST - 1).trimEnd()}…` : text;
}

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

/** Earlier candidates win. Each tries the right of its point, then the left, above and below. */
export function placeLabels(
  candidates: Candidate[],
  frame: Box,
  most: number,
  taken: Box[],
): Label[] {
  const labels: Label[] = [];
  const seen = new Set<string>();
  for (const candidate of candidates) {
    if (labels.length >= most) break;
    if (seen.has(candidate.key)) continue;
    seen.add(candidate.key);
    const { x, y } = candidate;
    const width = widthOf(candidate.text, candidate.strong);
    const places = [
      [x + GAP, y - HEIGHT / 2],
      [x - GAP - width, y - HEIGHT / 2],
      [x - width / 2, y - HEIGHT - 4],
      [x - width / 2, y + 4],
    ] as const;
    const box = places
      .map(([left, top]) => ({ left, top, width, height: HEIGHT }))
      .find(
        (box) =>
          box.left >= frame.left &&
          box.top >= frame.top &&
          box.left + width <= frame.left + frame.width &&
          box.top + HEIGHT <= frame.top + frame.height &&
          !labels.some((other) => overlap(box, other)) &&
          !taken.some((other) => overlap(box, other)),
      );
    if (box) labels.push({ ...candidate, ...box });
  }
  return labels;
}
