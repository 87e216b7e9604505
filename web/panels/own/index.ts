// Train my code: the student's step, model or results take the place of the built-in model.
import { css, html, nothing } from "lit";
import type { Adopted } from "#py/page/views/checking";
import { attemptsOf, suitsPlainCode } from "../../state/attempts";
import { Failure } from "../../state/failure";
import { TUNED } from "../../state/resets";
import { OWN_TRAITS, unset } from "../../state/table";
import { dataUrl } from "../../ui/download";
import { Drafts, draftStyles, printout, runButtons } from "../../ui/drafts";
import { input } from "../../ui/fields";
import { Part } from "../../ui/part";
import "../../ui/python";
import { View } from "../../ui/view";

const MOST_MEGABYTES = 20;
/** A plain loop over more ratings than this keeps its author waiting. */
const MANY_RATINGS = 3000;

export default class OwnPanel extends Part {
  static override styles = [
    Part.styles,
    draftStyles,
    css`
      :host { container-type: inline-size; }
      .columns { grid-template-columns: minmax(0, 1fr); gap: 20px 28px; }
      @container (min-width: 760px) { .columns { grid-template-columns: minmax(0, 2fr) minmax(0, 1fr); } }
      mf-python { height: 262px; }
      .state { min-height: 1lh; font-size: 13px; }
      .drop { padding: 14px; gap: 8px; border: 1px dashed var(--field-edge); border-radius: 9px; }
      details p { margin-top: 6px; }
    `,
  ];
  private readonly examples = new View(this, "checking.examples", () => ({}), "split");
  private readonly printed = new View(this, "checking.printed", () => this.store.own.value && {});
  /** Unlike a view's answer, these stay while the data changes. */
  private texts: Record<string, string> = {};

  private get attempts() {
    return attemptsOf(this.store, "own");
  }

  private get drafts() {
    return new Drafts(this.store, "own", this.texts);
  }

  /** The code that was last run, unless a file came after it. */
  private get ran() {
    return this.store.kept<string | null>("own.ran", null);
  }

  private readonly run = () => {
    const { text } = this.drafts;
    this.adopt(text, () => this.attempts.sandbox.ask("checking.adopt_code", { text }));
  };

  private open(file?: File): void {
    if (!file) return;
    const { name, size } = file;
    this.adopt(null, async () => {
      if (size > MOST_MEGABYTES * 1e6)
        throw new Failure({ key: "error.file.large", args: { name, megabytes: MOST_MEGABYTES } });
      // As bytes, since only the readers know its format and its encoding.
      const base64 = (await dataUrl(file)).replace(/^.*,|^data:$/, "");
      return this.attempts.sandbox.ask("checking.adopt_results", { name, base64 });
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    if (!this.store.own.peek()) this.attempts.stop(); // Its worker holds no model.
  }

  /** The only way in which a playground comes to have a model of the student's. */
  private adopt(text: string | null, ask: () => Promise<Adopted>): void {
    const { store, attempts, ran } = this;
    // The code before may be in an endless loop.
    const stuck = store.own.peek() && store.training.busy.peek();
    const suited = store.own.peek() || suitsPlainCode(store);
    if (stuck || attempts.sandbox.engine.losses.peek()) attempts.stop();
    ran.value = text;
    void attempts.start(async (wanted) => {
      const { name, traits } = await ask();
      if (!wanted()) return;
      OWN_TRAITS.set(name, traits);
      const tuned = TUNED.filter((each) => !suited || !traits.uses.includes(each));
      store.adopt(name, attempts.sandbox.engine, unset(tuned));
    });
  }

  /** Elsewhere on the playground, a dropped file is taken for ratings. */
  private drag(event: DragEvent): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop") this.open(event.dataTransfer.files[0]);
  }

  override render() {
    const { store, attempts } = this;
    const { t, say } = store;
    this.texts = this.examples.value ?? this.texts;
    if (!this.texts.step) {
      const { problem } = this.examples;
      return html`<p class="empty">${problem ? say(problem) : t("waiting")}</p>`;
    }
    const [{ drafts }, own, ran] = [this, store.own.value, this.ran.value];
    const problem = attempts.problem.value ?? (own && store.training.problem.value);
    const printed = this.printed.value;
    const choose = (event: Event) => {
      this.open(input(event).files?.[0]);
      input(event).value = "";
    };
    const state = html`<div class="state" role="status">${this.state(ran !== null && ran !== drafts.text)}</div>`;
    const ofFile = ran === null && (own || problem || attempts.busy.value);
    return html`<div class="columns">
      <div class="stack">
        <div class="row head">
          <h3>${t("own.code")}</h3>
          ${runButtons(store, this.run, own || attempts.busy.value ? () => attempts.stop() : null)}
        </div>
        ${drafts.buttons()}
        <mf-python .onEdit=${drafts.edit} .onRun=${this.run} .text=${drafts.text} .label=${t("own.editor")}
          .faultLine=${ran === drafts.text && problem?.key === "own.raised" ? Number(problem.args?.line) : null}></mf-python>
        ${ofFile ? nothing : state}
        ${printed?.text ? printout(store, printed.text, printed.cut) : nothing}
      </div>
      <div class="stack small">
        ${this.smaller()}
        <div class="stack drop" @dragover=${this.drag} @drop=${this.drag}>
          <h3>${t("own.results")}</h3>
          <p class="muted">${t("own.results.about")}</p>
          <p><button @click=${() => this.renderRoot.querySelector("input")?.click()}>${t("own.choose")}</button></p>
          <input type="file" hidden @change=${choose} />
          ${ofFile ? state : nothing}
          <details><summary>${t("own.formats")}</summary>
            <p>${t("own.formats.factors")}</p><pre class="scrolls" tabindex="0">side,id,bias,f1,f2\nuser,1,0.2,0.5,-0.1\nitem,50,0.4,0.3,0.9</pre>
            <p>${t("own.formats.predictions")}</p><pre class="scrolls" tabindex="0">user,item,prediction\n1,50,4.21</pre>
          </details>
        </div>
      </div>
    </div>`;
  }

  private state(edited: boolean) {
    const { store, attempts } = this;
    const { t, say } = store;
    const [own, problem] = [store.own.value, attempts.problem.value];
    if (attempts.busy.value) return t(attempts.doing("own.busy"));
    if (problem)
      return html`<p class=${problem.key === "code.stopped" ? "" : "problem"}>${say(problem)}</p>`;
    if (!own) return html`<p class="muted">${t("own.ready")}</p>`;
    if (store.training.problem.value) return nothing;
    return edited ? t("own.edited") : t("own.running", { name: t(`model.${own.name}`) });
  }

  private smaller() {
    const { store } = this;
    const [count, share] = [store.run?.data.train ?? 0, Number(store.value("train-share"))];
    if (count <= MANY_RATINGS) return nothing;
    const less = Math.max(0.01, Math.floor((100 * share * MANY_RATINGS) / count) / 100);
    return html`<p class="muted">${store.t("own.slow", { count })}</p>
      ${less < share ? html`<p><button @click=${() => store.choose({ "train-share": less })}>${store.t("own.fewer", { share: store.locale.percent(less) })}</button></p>` : nothing}`;
  }
}
