// One step of a homework. It takes an answer down, and never says whether it is right.
import { html, nothing, type TemplateResult } from "lit";
import { input } from "../../ui/fields";
import { define, Part } from "../../ui/part";
import { knobs, pictures, typedNumber } from "../actions";
import { FUNCTIONS, type Question } from "../format";
import type { Session } from "../session";
import { StepFigures } from "../step-figures";
import { stepStyles } from "../styles";
import { type Answer, LONGEST_TEXT, type Notebook, pointsOf } from "./notebook";
import { answerText, evidenceOn } from "./report";
import { homeworkStyles } from "./styles";

class HomeworkQuestion extends Part {
  static override properties = { session: { attribute: false }, notebook: { attribute: false } };
  static override styles = [Part.styles, stepStyles, homeworkStyles];
  declare session: Session;
  declare notebook: Notebook;
  private readonly figures = new StepFigures(this);
  private readonly fill = (text: string) => this.figures.fill(text);
  /** Its own, since a box that loses the focus reports after the session has moved on. */
  private at = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    this.at = this.session.index.peek();
  }

  override updated(): void {
    this.session.settle();
  }

  override async focus(): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".says")?.focus({ preventScroll: true });
  }

  private give(answer: Answer): void {
    const { notebook, at } = this;
    notebook.write(at, answer);
    if (this.session.step.question?.right === "function") return;
    const playground = (this.getRootNode() as ShadowRoot).host.getRootNode() as ShadowRoot;
    void evidenceOn(this.store, playground).then((evidence) => {
      if (notebook.answerTo(at) !== answer) return;
      notebook.evidence.value = { ...notebook.evidence.peek(), [at]: evidence };
    });
  }

  override render() {
    const { store, session, at } = this;
    const [{ t }, { step }, { problem }] = [store, session, this.figures];
    const { question } = step;
    const long = question?.right === "written" || question?.right === "function";
    const last = at === session.lesson.value.steps.length - 1;
    const onward = () => (last ? session.goToDesk() : session.goTo(at + 1));
    const answered = this.notebook.answerTo(at) !== null;
    return html`<div class="says" tabindex="-1" data-settled=${session.settled}>
        <div>${this.fill(step.text)}</div>
        ${long ? this.box(question) : nothing}${this.seedNote()}
        ${problem ? html`<p class="problem" role="alert">${store.say(problem)}</p>` : nothing}
      </div>
      <div class="acts ${step.chart || step.picture ? "beside" : ""}">
        ${knobs(store, session, this.fill)}${question && !long ? this.box(question) : nothing}
        <div class="row onward">
          <p class="small" role="status">${question && t("homework.points", { count: pointsOf(question) })}
            ${answered ? html` · <span class="kept">${t("homework.saved")}</span>` : nothing}</p>
          <button class=${answered || !question ? "primary" : ""} @click=${onward}>${t(last ? "homework.hand-in" : "lesson.next")}</button>
        </div>
      </div>
      ${pictures(store, session)}`;
  }

  /** A neighbour's link, say, brings their seeds. */
  private seedNote() {
    const { session, store } = this;
    const seeds = session.changed.filter((name) => name.endsWith("seed"));
    if (!seeds.length) return nothing;
    return html`<p class="small changed">${store.t("homework.seeds")}
      <button class="link" @click=${() => session.putBack(seeds)}>${store.t("lesson.undo.all")}</button></p>`;
  }

  private box(question: Question): TemplateResult {
    const { store, session } = this;
    const [{ t, locale }, answer] = [store, this.notebook.answerTo(this.at)];
    if ("options" in question) {
      return html`<div class="options" role="group" aria-label=${t("lesson.answer")}>${question.options.map(
        ({ text }, n) =>
          html`<button aria-pressed=${answer === n} @click=${() => this.give(n)}>${this.fill(text)}</button>`,
      )}</div>`;
    }
    if (question.right === "number") {
      const change = (event: Event) => {
        const box = input(event);
        const typed = box.value.trim() ? typedNumber(store, box, question.within) : null;
        if (typed !== null || !box.value.trim()) this.give(typed); // A typo erases nothing.
      };
      // As an attribute, the value leaves alone whatever the student types.
      return html`<div class="typed">
        <label for="answer">${t("homework.number", { within: question.within })}</label>
        <input id="answer" type="text" autocomplete="off" value=${typeof answer === "number" ? locale.editable(answer) : ""}
          @input=${(event: Event) => input(event).setCustomValidity("")} @change=${change} />
        <button>${t("homework.save")}</button>
      </div>`;
    }
    if (question.right === "goal") {
      const [stray] = session.strayed;
      const chosen = () => question.free.map((name) => [name, store.choices.peek()[name] ?? null]);
      const names = question.free.map((name) => t(`setting.${name}`)).join(", ");
      return html`<p class="small">${stray ? t("lesson.strayed", { name: t(`setting.${stray}`) }) : t("homework.free", { names })}</p>
        ${
          stray
            ? html`<button @click=${() => session.putBack(session.strayed)}>${t("lesson.undo")}</button>`
            : html`<button ?disabled=${!session.settled} @click=${() => this.give(Object.fromEntries(chosen()))}>${t("homework.use")}</button>`
        }
        ${answer === null ? nothing : html`<p class="small">${t("lesson.yours")} ${answerText(store, answer)}</p>`}`;
    }
    const start =
      question.right === "function"
        ? `def ${question.function}(${FUNCTIONS[question.function]}):\n    `
        : "";
    const typed = (event: Event) => {
      const { value } = input(event);
      return value.trim() && value.trim() !== start.trim() ? value : null;
    };
    return html`<textarea class=${start ? "code" : ""} aria-label=${t("lesson.answer")} rows=${start ? 7 : 3}
      maxlength=${LONGEST_TEXT} spellcheck=${!start} autocapitalize=${start ? "off" : nothing}
      .defaultValue=${typeof answer === "string" ? answer : start}
      @input=${(event: Event) => this.notebook.write(this.at, typed(event))}
      @change=${(event: Event) => this.give(typed(event))}></textarea>`;
  }
}

define("mf-homework-question", HomeworkQuestion);
