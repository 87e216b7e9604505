// Share: the view as a link or a snippet, with a choice of what it shows, and a preview.
import { computed, signal } from "@preact/signals-core";
import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { live } from "lit/directives/live.js";
import type { Choices } from "../../runtime/protocol";
import { PARTS } from "../../state/appearance";
import { fileName, isLocal } from "../../state/files";
import { MODELS, specOf } from "../../state/table";
import { Part } from "../../ui/part";
import { element, iframe, link, localFiles, portable, SITE } from "./snippets";

const FORMS = ["link", "iframe", "element"] as const;
const FOOTER_HEIGHT = 40;
type Picks = Record<"panels" | "controls", string[]>;

export default class Share extends Part {
  static override styles = [
    Part.styles,
    css`
      .stack { gap: 14px; }
      fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
      legend, h3 { padding: 0; margin-bottom: 2px; font-size: 13px; font-weight: 620; }
      .options { display: grid; gap: 0 12px; grid-template-columns: repeat(auto-fill, minmax(136px, 1fr)); }
      label { display: flex; align-items: center; gap: 4px; min-height: 26px; font-size: 13px; cursor: pointer; }
      label input { flex: none; }
      .whole { gap: 0 20px; }
      .copy { display: grid; gap: 8px; padding: 14px; border-radius: 10px; background: var(--wash); }
      .copy .primary { margin-inline-start: auto; }
      textarea { width: 100%; padding: 8px 10px; font: 12px / 1.5 ui-monospace, monospace; resize: vertical; overflow-wrap: anywhere; }
      .note { padding-inline-start: 10px; border-inline-start: 3px solid var(--heldout); overflow-wrap: anywhere; }
      .preview { margin-top: 6px; border: 1px solid var(--edge); border-radius: 10px; overflow: hidden; --mf-stage-height: initial; }
    `,
  ];

  private readonly form = signal<(typeof FORMS)[number]>("link");
  private readonly outcome = signal<{ text: string; key: string } | null>(null);
  private readonly height = signal(640);
  private readonly measure = new ResizeObserver(([entry]) => {
    this.height.value = Math.ceil(((entry?.contentRect.height ?? 0) + FOOTER_HEIGHT) / 10) * 10;
  });

  /** Null shares the whole playground. Undefined, until the teacher chooses, shares it as it is. */
  private get picks() {
    return this.store.kept<Picks | null | undefined>("share.picks", undefined);
  }

  private readonly shared = computed(() => {
    const [choices, picks] = [portable(this.store.choices.value), this.picks.value];
    if (picks === undefined) return choices;
    const { panels, controls, tab, ...rest } = choices;
    if (!picks) return tab ? { ...rest, tab } : rest;
    return { ...rest, panels: picks.panels.join(), controls: picks.controls.join() || "none" };
  });

  override firstUpdated(): void {
    const preview = this.renderRoot.querySelector(".preview") as HTMLElement;
    this.measure.observe(preview);
    // The page must not take the preview's runs, or files dropped on it, for the playground's own.
    for (const type of ["mf-epoch", "mf-done", "mf-error", "mf-change", "dragover", "drop"])
      preview.addEventListener(type, (event) => event.stopPropagation());
    preview.addEventListener("mf-change", (event) =>
      this.adopt((event as CustomEvent).detail.settings),
    );
  }

  /** A slider moved in the preview moves in the view, and so in the snippet. */
  private adopt(previewed: Choices): void {
    const shared = this.shared.peek();
    const changed = Object.keys({ ...shared, ...previewed }).filter(
      (n) => shared[n] !== previewed[n],
    );
    if (changed.some((name) => isLocal(previewed[name] ?? ""))) return; // only the preview has it
    // The preview never had a private file's edits, so it cannot have cleared them.
    if (changed.includes("data")) changed.push("edits");
    if (changed.length)
      this.store.choose(Object.fromEntries(changed.map((name) => [name, previewed[name] ?? null])));
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.measure.disconnect();
  }

  override render() {
    const { t } = this.store;
    const shared = this.shared.value;
    const picked = !!(shared.panels || shared.controls);
    const radio = (key: string, checked: boolean, picks: () => Picks | null) =>
      html`<label><input type="radio" name="show" .checked=${live(checked)} @change=${() => this.pick(picks())} />${t(key)}</label>`;
    return html`<div class="stack">
      ${this.copyBox()} ${this.notes().map((note) => html`<p class="note small">${note}</p>`)}
      <fieldset><legend>${t("share.show")}</legend>
        <div class="row whole">
          ${radio("share.all", !picked, () => null)} ${radio("share.some", picked, () => this.current())}
        </div>
      </fieldset>
      ${picked ? [this.options("panels", specOf("panels").words), this.options("controls", this.controls())] : nothing}
      <div role="group" aria-labelledby="preview">
        <h3 id="preview">${t("share.preview")}</h3>
        <div class="preview">${guard([shared], () => html`<mf-playground .settings=${shared}></mf-playground>`)}</div>
      </div>
    </div>`;
  }

  private copyBox() {
    const { t } = this.store;
    const [form, text, outcome] = [this.form.value, this.snippet(), this.outcome.value];
    const choose = (chosen: typeof form) => () => {
      this.form.value = chosen;
    };
    return html`<div class="copy">
      <div class="row">
        <div class="row" role="group" aria-label=${t("share.form")}>
          ${FORMS.map((name) => html`<button aria-pressed=${name === form} @click=${choose(name)}>${t(`share.${name}`)}</button>`)}
        </div>
        <button class="primary" @click=${this.copy}>${t("share.copy")}</button>
      </div>
      <textarea readonly rows="5" spellcheck="false" aria-label=${t(`share.${form}`)} .value=${text}></textarea>
      <p class="small"><span class="muted">${t(`share.${form}.about`)}</span>
        <a href=${link(this.shared.value)} target="_blank">${t("site.new-tab")}</a>
        <strong role="status">${outcome?.text === text ? t(outcome.key) : ""}</strong></p>
    </div>`;
  }

  private snippet(): string {
    const [shared, label] = [this.shared.value, this.store.t("share.open")];
    if (this.form.value === "link") return link(shared);
    if (this.form.value === "element") return element(shared, label);
    return iframe(shared, this.height.value, label);
  }

  private async copy(): Promise<void> {
    const text = this.snippet();
    try {
      await navigator.clipboard.writeText(text);
      this.outcome.value = { text, key: "share.copied" };
    } catch {
      const box = this.renderRoot.querySelector("textarea");
      box?.focus();
      box?.select();
      this.outcome.value = { text, key: "share.blocked" };
    }
  }

  private notes(): string[] {
    const { t, choices } = this.store;
    const onLoopback = /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(SITE).hostname);
    return [
      ...localFiles(choices.value).map((file) => t("share.local", { name: fileName(file) })),
      ...(choices.value.edits && !this.shared.value.edits ? [t("share.edits")] : []),
      ...(onLoopback ? [t("share.loopback")] : []),
    ];
  }

  /** The controls worth offering: the model's sliders, and any that the view already names. */
  private controls(): string[] {
    const { model, appearance } = this.store;
    const sliders = MODELS[model]?.uses.filter((name) => specOf(name).slider) ?? [];
    const named = [...(appearance.controls.value ?? []), ...(this.picks.value?.controls ?? [])];
    return [...new Set(["data", "model", ...sliders, ...PARTS, ...named])].filter(
      (n) => n !== "none",
    );
  }

  /** What is ticked: the teacher's picks, or else what is on screen. */
  private current(): Picks {
    const { panels, controls, tab } = this.store.appearance;
    const offered = this.controls();
    const calm = offered.filter((name) => name === "status" || specOf(name)?.slider);
    const whole = this.picks.value === null || !(panels.value || controls.value);
    return (
      this.picks.value ?? {
        panels: panels.value ?? ["error", "map", ...(tab.value ? [tab.value] : [])],
        controls: whole ? calm : offered.filter((name) => this.store.appearance.shows(name)),
      }
    );
  }

  private options(kind: keyof Picks, names: string[]) {
    const { t } = this.store;
    const picks = this.current();
    const ticked = picks[kind];
    const toggle = (name: string) => () =>
      this.pick({ ...picks, [kind]: names.filter((n) => ticked.includes(n) !== (n === name)) });
    const prefix = (name: string) =>
      kind === "panels" ? "panel" : PARTS.includes(name) ? "share.control" : "setting";
    return html`<fieldset><legend>${t(`share.${kind}`)}</legend>
      <div class="options">${names.map((name) => {
        const lastPanel = kind === "panels" && ticked.join() === name;
        return html`<label><input type="checkbox" .checked=${live(ticked.includes(name))} ?disabled=${lastPanel}
          @change=${toggle(name)} />${t(`${prefix(name)}.${name}`)}</label>`;
      })}</div>
    </fieldset>`;
  }

  private pick(picks: Picks | null): void {
    this.picks.value = picks;
  }
}
