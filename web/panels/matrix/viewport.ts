// Which rows and columns are in view, and where the picture's parts go.
import { range } from "d3-array";

export const GAP = 10;
export const MATRIX_HEIGHT = 340;
/** Cells are wider than tall, to hold a number. */
export const ASPECT = 1.5;
export const CLOSEST = 28;

/** No size depends on k, so that nothing moves while its slider does. */
export function frameOf(width: number, hasFactors: boolean) {
  const narrow = width < 480;
  const names = narrow && hasFactors ? 30 : 50;
  const [pWidth, qHeight] = hasFactors ? [narrow ? 81 : 114, 72] : [0, 0];
  const left = names + pWidth + (hasFactors ? GAP : 0);
  return { narrow, pWidth, qHeight, left, room: width - left - (narrow ? 2 : 36) };
}

/** The rows, or the columns: `count` of them, from the `first` in `order` on. */
export class Span {
  readonly count: number;
  readonly first: number;

  constructor(
    readonly order: Int32Array,
    first: number,
    count: number,
  ) {
    this.count = Math.max(1, Math.min(order.length, Math.round(count)));
    this.first = Math.max(0, Math.min(order.length - this.count, Math.round(first)));
  }

  holds(place: number): boolean {
    return place >= this.first && place < this.first + this.count;
  }

  /** The `first` that brings this position into view: a nudge if it is near, or else a jump. */
  reaching(position: number): number {
    const place = this.order.indexOf(position);
    if (this.holds(place)) return this.first;
    if (place === this.first - 1) return place;
    return place === this.first + this.count ? this.first + 1 : place - Math.floor(this.count / 2);
  }

  /** The `first` that keeps this position, or else the middle, still while the count changes. */
  scaled(position: number, by: number): number {
    const place = this.order.indexOf(position);
    const anchor = this.holds(place) ? place : this.first + this.count / 2;
    return anchor - (anchor - this.first) * by;
  }

  /** The position that many places after this one. */
  after(position: number, places: number): number {
    const place = this.order.indexOf(position) + places;
    return this.order[Math.max(0, Math.min(this.order.length - 1, place))] ?? position;
  }

  /** Positions to draw: all, or an even sample of `most` that includes the selected one. */
  drawn(most: number, selected: number): number[] {
    const n = Math.min(most, this.count);
    const places = range(n).map((step) => this.first + Math.floor((step * this.count) / n));
    const place = this.order.indexOf(selected);
    if (n < this.count && this.holds(place) && !places.includes(place)) {
      places[Math.floor(((place - this.first) * n) / this.count)] = place;
    }
    return places.map((at) => this.order[at] ?? 0);
  }
}
