// What the reader made of the data.
import { html, nothing, svg, type TemplateResult } from "lit";
import type { DataSummary, Message, Value } from "../../runtime/protocol";
import type { Store } from "../../state/store";
import { plainly } from "../../ui/trouble";

/** The answer of `data.understood`, which docs/data.md describes. */
export interface Understood {
  name: string;
  kind: DataSummary["kind"];
  ratings: number;
  users: number;
  items: number;
  min: number;
  max: number;
  mean: number;
  notes: Message[];
  head: [string, string, number][];
  histogram: { low: number; high: number; count: number }[];
  dates: [number, number] | null;
  heldout: { ratings: number; unseen: DataSummary["unseen"] } | null;
  columns: { name: string; role: string | null; cells: string[] }[];
  options: Record<string, Value>;
  names: Record<"users" | "items", string[]>;
}

const BARS_HEIGHT = 104;

export function understood(store: Store, data: Understood): TemplateResult {
  const { t, locale } = store;
  const { kind, min, max, heldout } = data;
  const figures = {
    ratings: [`intake.count.${kind}`, locale.number(data.ratings)],
    users: ["intake.count.users", locale.number(data.users)],
    items: ["intake.count.items", locale.number(data.items)],
    scale: ["intake.scale", t("intake.range", { low: min, high: max })],
    mean: ["intake.mean", locale.number(data.mean, 2)],
  };
  const notes = data.notes
    .filter(({ key }) => key !== "note.unseen")
    .map((note) => plainly(store, note));
  if (heldout) {
    const { unseen } = heldout;
    notes.unshift(
      t(unseen.ratings ? "intake.unseen" : "intake.all-seen", {
        total: heldout.ratings,
        ...unseen,
      }),
    );
  }
  return html`<dl class="counts">
      ${Object.entries(figures).map(
        ([name, [key = "", text]]) =>
          html`<div><dt class="small muted">${t(key)}</dt><dd class="figures" data-figure=${name}>${text}</dd></div>`,
      )}
    </dl>
    ${notes.length ? html`<ul class="notes small">${notes.map((note) => html`<li>${note}</li>`)}</ul>` : nothing}
    <div class="columns">${histogram(store, data)}${firstRatings(store, data)}</div>
    <dl class="names small">${Object.entries(data.names).map(
      ([side, names]) =>
        html`<dt>${t(`intake.names.${side}`)}</dt><dd class="muted">${names.join(" · ")}</dd>`,
    )}</dl>
    ${data.columns.length ? columns(store, data) : nothing} ${dates(store, data)}`;
}

function histogram({ t, locale }: Store, { histogram: bars, kind }: Understood): TemplateResult {
  const tallest = Math.max(...bars.map((bar) => bar.count));
  const ranges = bars.some(({ low, high }) => low !== high);
  const short = (value: number) => locale.number(Number(value.toPrecision(4)));
  const texts = bars.map(({ low, high, count }) =>
    t("intake.bar", {
      value: ranges ? t("intake.range", { low: short(low), high: short(high) }) : low,
      total: count,
    }),
  );
  // In hundredths of the width. A few bars stay narrow.
  const step = Math.min(100 / bars.length, 20);
  const every = ranges ? 5 : Math.ceil(bars.length / 11);
  const peak = bars.findIndex((bar) => bar.count === tallest);
  const base = BARS_HEIGHT + 16;
  const label = (at: number, y: number, text: string, anchor = "middle") =>
    svg`<text x="${at * step}%" y=${y} text-anchor=${anchor}>${text}</text>`;
  return html`<figure>
    <figcaption>${t(`intake.histogram.${kind}`)}</figcaption>
    <svg data-chart="histogram" width="100%" height=${base + 20} role="img" aria-label=${texts.join("; ")}>
      ${bars.map(({ low, count }, n) => {
        const height = count && Math.max(1, (BARS_HEIGHT * count) / tallest);
        const counted = bars.length < 7 || n === peak;
        const edge = bars.length < 7 || (n > 1 && n < bars.length - 2) ? 0.5 : Number(n > 1);
        const anchor = ["start", "middle", "end"][2 * edge];
        return svg`<rect x="${(n + 0.08) * step}%" width="${0.84 * step}%" y=${base - height} height=${height} rx="1.5">
            <title>${texts[n]}</title></rect>
          ${counted ? label(n + edge, base - height - 4, locale.number(count), anchor) : nothing}
          ${n % every ? nothing : label(ranges ? n : n + 0.5, base + 15, ranges ? short(low) : locale.number(low), ranges && !n ? "start" : "middle")}`;
      })}
      ${ranges ? label(bars.length, base + 15, short(bars.at(-1)?.high ?? 0), "end") : nothing}
      <line x2="100%" y1=${base + 0.5} y2=${base + 0.5} />
    </svg>
  </figure>`;
}

function firstRatings({ t, locale }: Store, { head, kind }: Understood): TemplateResult {
  return html`<table class="head">
    <caption>${t("intake.head")}</caption>
    <thead><tr>
      <th>${t("intake.role.user")}</th><th class="text">${t("intake.role.item")}</th>
      <th>${t(kind === "ratings" ? "intake.role.rating" : "intake.role.count")}</th>
    </tr></thead>
    <tbody>${head.map(
      ([user, item, value]) =>
        html`<tr><td title=${user}>${user}</td><td class="text" title=${item}>${item}</td><td>${locale.number(value)}</td></tr>`,
    )}</tbody>
  </table>`;
}

function columns({ t }: Store, { columns, kind, options }: Understood): TemplateResult {
  const roleOf = (role: string | null) =>
    t(`intake.role.${role === "rating" && kind !== "ratings" ? "count" : (role ?? "none")}`);
  const title = t(`intake.columns.${options.layout}`);
  const rows = columns[0]?.cells.map((_, row) => row) ?? [];
  return html`<figure>
    <figcaption>${title}</figcaption>
    <div class="scrolls" tabindex="0" role="group" aria-label=${title}><table class="cells">
      <thead><tr>${columns.map(
        ({ name, role }) => html`<th class="text" title=${name}>
          <span class="badge ${role ? "used" : ""}">${roleOf(role)}</span><br />${options.header ? name : t("intake.column", { name })}</th>`,
      )}</tr></thead>
      <tbody>${rows.map(
        (row) =>
          html`<tr>${columns.map(({ cells, role }) => html`<td class="text ${role ? "" : "muted"}">${cells[row]}</td>`)}</tr>`,
      )}</tbody>
    </table></div>
  </figure>`;
}

function dates({ t, locale }: Store, { dates }: Understood) {
  const days = dates?.map((seconds) => new Date(1000 * seconds)) ?? [];
  if (!dates || days.some((day) => Number.isNaN(day.getTime()))) return nothing;
  const format = new Intl.DateTimeFormat(locale.lang, { dateStyle: "long", timeZone: "UTC" });
  const [first = "", last = ""] = days.map((day) => format.format(day));
  return html`<p class="small muted">${t("intake.dates", { first, last })}</p>`;
}
