// A sweep's pictures: scores against a setting, as lines or a heat map, and each run's curve.
import { html, nothing, type TemplateResult } from "lit";
import { settingText, valueText } from "../../state/settings";
import type { Store } from "../../state/store";
import { specOf } from "../../state/table";
import { described } from "../../ui/chart-about";
import { lookOf } from "../../ui/colours";
import "../../ui/line-chart";
import type { Chart, Point } from "../../ui/line-chart";
import { runText } from "../../ui/run-text";
import { scoreAxis, scoreName, scoreRange } from "../../ui/scores";
import "./curve";
import type { CurveData } from "./curve";
import type { FigureData } from "./figure";
import "./grid";
import type { GridData } from "./grid";
import {
  hasCurves,
  inUse,
  judgedKey,
  judgeText,
  type KeptSweep,
  pointName,
  scoreText,
  tableOf,
  use,
} from "./sweep";

/** Models, seeds and other choices lie on no scale. */
export function isUnordered(name: string): boolean {
  return name === "seed" || ["bool", "choice"].includes(specOf(name).type);
}

export function judgedBy({ t }: Store, folds: number): string {
  return folds ? t("tune.folds.count", { count: folds }) : t("tune.folds.heldout");
}

function about(store: Store, sweep: KeptSweep, ...notes: string[]) {
  const { t } = store;
  const { from, axes, onHeldout } = sweep;
  return described(() => {
    const swept = axes.map(({ name }) => name);
    const fixed = swept.includes("model") ? [] : [runText(store, from, swept)];
    return {
      run: [from.data.name, ...fixed, judgedBy(store, onHeldout ? 0 : sweep.folds)].join(" · "),
      notes: [...notes, onHeldout ? t("tune.cost") : "", sweep.whole ? "" : t("tune.stopped")],
    };
  });
}

function figure(store: Store, sweep: KeptSweep): FigureData {
  const { t } = store;
  const { points } = sweep;
  return {
    name: "sweep",
    description: t("tune.chart", { metric: t(`setting.metric.${sweep.metric}`) }),
    table: () => tableOf(store, sweep),
    points: {
      labels: points.map((point) =>
        t(judgedKey("tune.point", sweep), {
          settings: pointName(store, sweep, point),
          score: scoreText(store, point),
        }),
      ),
      best: sweep.best,
      inUse: inUse(store, sweep),
      choose: (n) => points[n] && use(store, sweep, points[n]),
    },
  };
}

export function heatMap(store: Store, sweep: KeptSweep): TemplateResult {
  const { t, locale } = store;
  const { baseline } = sweep;
  const metric = scoreName(store, sweep.metric, sweep.from.settings);
  const title = t(judgedKey("tune.axis", sweep), { metric });
  const legend =
    baseline && t(`tune.legend.${baseline.name}`, { score: locale.number(baseline.score, 3) });
  const caption = [t("tune.hint.grid"), legend].join(" ");
  const data: GridData = { ...figure(store, sweep), sweep, title, caption };
  return html`<mf-tune-grid .store=${store} .data=${data} ${about(store, sweep, t("export.note.grid"), legend ?? "")}></mf-tune-grid>`;
}

/** The training and the judged score against the first setting, for each value of any second. */
export function lines(store: Store, sweep: KeptSweep): TemplateResult {
  const { t, locale } = store;
  const { axes, points, baseline, folds, onHeldout } = sweep;
  const [{ name, values } = { name: "", values: [] }, second] = axes;
  const count = second?.values.length ?? 1;
  const pairs = Array.from({ length: count }, (_, line) => {
    const own = points.filter((_, n) => n % count === line);
    const { colour } = lookOf(line);
    const looks = second
      ? [
          { label: "", colour, dashed: true },
          { label: settingText(store, second.name, second.values[line] ?? null), colour },
        ]
      : [
          { label: t("train"), colour: "var(--train)" },
          { label: judgeText(store, sweep), colour: onHeldout ? "var(--heldout)" : "var(--good)" },
        ];
    const [train, judged] = looks as [(typeof looks)[0], (typeof looks)[0]];
    return {
      train: { ...train, scores: own.map((point) => point.train) },
      judged: {
        ...judged,
        scores: own.map((point) => point.validation),
        spreads: own.map((point) => point.spread),
      },
    };
  });
  const trained = second && points.some(({ train }) => train !== null);
  const key = trained ? t("tune.lines", { judge: judgeText(store, sweep) }) : "";
  const level =
    baseline && t(`tune.level.${baseline.name}`, { score: locale.number(baseline.score, 4) });
  const data: CurveData = {
    ...figure(store, sweep),
    caption: [key, t(folds > 1 ? "tune.hint.folds" : "tune.hint"), level].join(" "),
    x: t(`setting.${name}`),
    y: scoreAxis(store, sweep.metric, sweep.from.settings),
    columns: values.map((value, n) => ({
      label: valueText(store, name, value),
      diverged: points.slice(n * count, (n + 1) * count).some((point) => point.diverged),
    })),
    series: [...pairs.map(({ train }) => train), ...pairs.map(({ judged }) => judged)],
    lines: count,
    rule: baseline ? { y: baseline.score, label: t(`tune.rule.${baseline.name}`) } : undefined,
    unordered: isUnordered(name),
    height: second ? 400 : 340,
  };
  return html`<mf-tune-curve .store=${store} .data=${data} ${about(store, sweep, key, folds > 1 ? t("export.note.folds") : "")}></mf-tune-curve>`;
}

/** Each run by epoch, if the sweep kept that. */
export function curves(store: Store, sweep: KeptSweep): TemplateResult | typeof nothing {
  const { t } = store;
  const { points, curvesOf, from } = sweep;
  if (!hasCurves(sweep)) return nothing;
  const runs = points.map((point, n) => ({
    label: pointName(store, sweep, point),
    ...lookOf(n),
    points: point.curve.flatMap((y, epoch): Point[] => (y === null ? [] : [[epoch + 1, y]])),
  }));
  // A run on its way to diverging would flatten the others.
  const sound = runs.filter((_, n) => !points[n]?.diverged);
  const scores = (sound.length ? sound : runs).flatMap((run) => run.points.map(([, y]) => y));
  const axis = scoreAxis(store, curvesOf, from.settings);
  const label =
    curvesOf === "objective" ? axis : t(judgedKey("tune.axis", sweep), { metric: axis });
  const epochs = Math.max(2, ...points.map(({ curve }) => curve.length));
  const chart: Chart = {
    name: "sweep-curves",
    description: t("tune.curves.chart", { metric: label }),
    x: { label: t("epoch"), domain: [1, epochs], whole: true },
    y: { label, domain: scoreRange(scores) },
    lines: runs,
  };
  return html`<mf-line-chart .style=${`--lines: ${runs.length}`} .store=${store} .chart=${chart} ${about(store, sweep)}></mf-line-chart>`;
}
