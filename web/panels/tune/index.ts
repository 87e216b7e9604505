import { css, html, nothing } from "lit";
import { live } from "lit/directives/live.js";
import type { Value } from "../../runtime/protocol";
import { reasonOf } from "../../state/failure";
import { valueText } from "../../state/settings";
import { MODELS, specOf } from "../../state/table";
import type { Run } from "../../state/training";
import { readList } from "../../state/typed-numbers";
import { newTabHint } from "../../ui/download";
import { input } from "../../ui/fields";
import { jobStyles, LongJob } from "../../ui/long-job";
import { Part } from "../../ui/part";
import { View } from "../../ui/view";
import "./breakdown";
import { judgedBy } from "./charts";
import { results } from "./results";
import { hasCurves, type KeptSweep, save, saveCurves } from "./sweep";

interface Plan {
  first: string;
  second: string;
  /** 0 judges by the held-out ratings. */
  folds: number;
  curves?: boolean;
  /** The values that the user typed, or the models that they ticked, by setting. */
  typed: Record<string, string>;
}

const FOLDS = [1, 3, 5, 10, 0];
const RANGE = /(?<![\d.])\d+\.\.\d+(?::\d+)?(?![\d.])/g; // which Python spells out

export default class TunePanel extends Part {
  static override styles = [
    Part.styles,
    jobStyles,
    css`
      .stack.all { gap: 32px; padding-top: 6px; }
      .intro { max-width: 76ch; color: var(--ink-soft); }
      .plan { display: grid; gap: 12px 20px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); }
      .plan .stack { gap: 5px; }
      label { font-size: 13px; font-weight: 550; }
      .plan input { font-size: 12.5px; text-overflow: ellipsis; }
      .note { min-height: 44px; padding: 7px 14px; border-radius: 10px; background: var(--wash); }
      .note p { flex: 1 1 240px; overflow-wrap: anywhere; }
      label.tick { display: flex; align-items: center; min-height: 28px; font-weight: 400; cursor: pointer; }
      .models { display: grid; gap: 0 16px; grid-template-columns: repeat(auto-fill, minmax(min(100%, 190px), 1fr)); }
      mf-line-chart { --chart-height: max(330px, var(--lines) * 15px + 90px); margin-top: 12px; }
      .stale { background: var(--danger-wash); }
    `,
  ];
  private readonly job = new LongJob(this);
  private readonly usual = new View(
    this,
    "tune.usual_values",
    () => ({ names: this.names }),
    "run",
  );

  private get plan() {
    return this.store.kept<Plan>(
      "tune.plan",
      { first: "reg", second: "", folds: 1, typed: {} },
      { format: 1, minor: true, needs: ["typed"] },
    );
  }

  private get sweep() {
    return this.store.kept<KeptSweep | null>("tune.sweep", null, {
      format: 1,
      needs: ["from", "axes", "points"],
    });
  }

  private get tunable(): string[] {
    return [...(MODELS[String(this.store.run?.settings.model)]?.uses ?? []), "model"];
  }

  /** The planned settings, as far as this model has them. */
  private get names(): string[] {
    const [{ first, second }, { tunable }] = [this.plan.value, this];
    const names = new Set([tunable.includes(first) ? first : (tunable[0] ?? ""), second]);
    return [...names].filter((name) => tunable.includes(name));
  }

  override render() {
    const { store } = this;
    const { t, run } = store;
    if (!run) return html`<p class="empty">${t("waiting")}</p>`;
    const sweep = this.sweep.value;
    const none = html`<p class="empty">${t("tune.none")}</p>`;
    const saver = (write: typeof save, label: string) =>
      html`<button ?disabled=${!sweep} @click=${() => sweep && write(store, sweep).catch((error) => store.complain(reasonOf(error)))}>${t(label)}</button>`;
    return html`<div class="stack all">
      <div class="stack">
        <p class="intro">${t(this.plan.value.folds ? "tune.intro" : "tune.intro.heldout")}</p>
        ${this.form()}
        <div class="row">
          ${this.job.controls(t("tune.run"), () => this.start(run), !store.training.problem.value, true)}
          ${sweep && hasCurves(sweep) ? saver(saveCurves, "tune.save.curves") : nothing} ${saver(save, "tune.save")}
        </div>
        ${sweep ? html`${results(store, sweep, this.job.running)}${newTabHint(store)}` : none}
      </div>
      <mf-tune-breakdown .store=${store}></mf-tune-breakdown>
    </div>`;
  }

  private change(changes: Partial<Plan>): void {
    this.plan.value = { ...this.plan.peek(), ...changes };
  }

  private form() {
    const { t } = this.store;
    const [first = "", second = ""] = this.names;
    const options = this.tunable.map((name): [string, string] => [name, t(`setting.${name}`)]);
    const others = options.filter(([name]) => name !== first);
    const folds = FOLDS.map((count): [string, string] => [
      String(count),
      judgedBy(this.store, count),
    ]);
    const choose = (id: keyof Plan, value: string) => {
      this.change({ [id]: id === "folds" ? Number(value) : value });
      if (value === "seed") this.change({ curves: true }); // which is what seeds are swept for
    };
    const select = (id: keyof Plan, all: [string, string][], chosen: string) => html`
      <label for=${id}>${t(`tune.${id}`)}</label>
      <select id=${id} @change=${(e: Event) => choose(id, input(e).value)}>
        ${all.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
      </select>`;
    return html`<div class="plan">
      <div class="stack">${select("first", options, first)}${this.valuesBox(first)}</div>
      <div class="stack">${select("second", [["", t("tune.second.none")], ...others], second)}${this.valuesBox(second)}</div>
      <div class="stack">${select("folds", folds, String(this.plan.value.folds))}
        <label class="tick"><input type="checkbox" .checked=${live(!!this.plan.value.curves)}
          @change=${(e: Event) => this.change({ curves: input(e).checked })} />${t("tune.curves")}</label>
      </div>
    </div>
    ${this.names.includes("model") ? this.modelBoxes() : nothing}`;
  }

  /** Until one is ticked or cleared, those that Python would choose. */
  private get models(): readonly Value[] {
    return this.plan.value.typed.model?.split(" ").filter(Boolean) ?? this.usual.value?.model ?? [];
  }

  private modelBoxes() {
    const [{ t }, { models }, names] = [this.store, this, Object.keys(MODELS)];
    const toggle = (name: string) => () => {
      const model = names.filter((each) => models.includes(each) !== (each === name)).join(" ");
      this.change({ typed: { ...this.plan.peek().typed, model } });
    };
    return html`<div class="models" role="group" aria-label=${t("tune.models")}>
      ${names.map((name) => html`<label class="tick"><input type="checkbox" .checked=${live(models.includes(name))} @change=${toggle(name)} />${t(`model.${name}`)}</label>`)}
    </div>`;
  }

  /** Left empty, it shows the values that Python would choose. A switch or a choice needs none. */
  private valuesBox(name: string) {
    const { store } = this;
    if (!name || !["int", "float"].includes(specOf(name).type)) return nothing;
    const { typed } = this.plan.value;
    const usual = this.usual.value?.[name]?.map((value) => valueText(store, name, value));
    return html`<input type="text" autocomplete="off" .value=${live(typed[name] ?? "")}
      aria-label=${store.t("tune.values", { name: store.t(`setting.${name}`) })} placeholder=${usual?.join("  ") ?? ""}
      @input=${(event: Event) => this.change({ typed: { ...typed, [name]: input(event).value } })}
      @keydown=${(event: KeyboardEvent) => event.key === "Enter" && store.run && this.start(store.run)} />
      ${specOf(name).type === "int" ? html`<p class="small muted">${store.t("tune.ranges")}</p>` : nothing}`;
  }

  /** An empty box asks for the usual values. Python refuses those that are out of range. */
  private start(from: Run): void {
    const { typed, folds, curves = false } = this.plan.peek();
    const over: Record<string, Value[] | null> = {};
    for (const name of this.names) {
      const text = typed[name] ?? "";
      const ranges = (specOf(name).type === "int" && text.match(RANGE)) || [];
      const rest = ranges.length ? text.replace(RANGE, " ") : text;
      const values = readList(rest, this.store.locale, specOf(name));
      if (!Array.isArray(values)) {
        this.job.stop(values);
        return;
      }
      values.push(...ranges);
      over[name] = values.length || (name === "model" && name in typed) ? values : null;
    }
    const args = { over, folds: folds || 1, heldout: !folds, curves };
    this.job.start("tune.run", args, (sweep, whole) => {
      this.sweep.value = { ...sweep, from, whole };
    });
  }
}
