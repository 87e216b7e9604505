// The lesson bar, above the charts: it opens the lesson that the `lesson` setting names.
import { batch } from "@preact/signals-core";
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Choices, Message } from "../runtime/protocol";
import { reasonOf } from "../state/failure";
import { Part } from "../ui/part";
import { HOMEWORKS, LESSONS } from "./catalog";
import "./editor";
import "./homework/desk";
import "./homework/question";
import { loadLesson } from "./load";
import { EDITOR, PREVIEW } from "./local";
import { Session } from "./session";
import "./step";
import { barStyles } from "./styles";

export default class LessonBar extends Part {
  static override properties = { session: { state: true }, problem: { state: true } };
  static override styles = [Part.styles, barStyles];
  declare private session?: Session;
  declare private problem?: Message;
  private wanted = "";
  private shownVisit = 0;
  private seen: Choices = {};

  override willUpdate(): void {
    const { store, session, seen: before } = this;
    const [name = "", lang] = [store.choices.value.lesson?.trim(), store.locale.lang];
    if (name && this.wanted !== `${lang} ${name}`) void this.open(name, lang, before);
    if (session?.name === name) session.follow(before);
    session?.files.hold();
    // Not while a lesson loads: the language may arrive first, and open it again.
    if (!name || session?.name === name) this.seen = store.choices.peek();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.session?.files.release();
    const { lesson, step } = this.store.choices.peek();
    if (step && !lesson) this.store.choose({ step: null });
  }

  private async open(name: string, lang: string, before: Choices): Promise<void> {
    const wanted = `${lang} ${name}`;
    this.wanted = wanted;
    const current = () => this.wanted === wanted && this.isConnected;
    const same = this.session?.name === name ? this.session : undefined;
    if (name === EDITOR) {
      this.problem = undefined;
      return this.close(name);
    }
    if (same && ![...LESSONS, ...HOMEWORKS].includes(name)) return; // a teacher's lesson has one language
    try {
      const lesson = await loadLesson(this.store, name);
      if (!current()) return;
      this.problem = undefined;
      if (same) {
        same.source.value = lesson;
        return;
      }
      batch(() => {
        this.close(name);
        this.session = new Session(this.store, name, lesson);
        this.session.begin(before);
        this.shownVisit = this.session.visit.peek();
      });
      this.seen = this.store.choices.peek();
    } catch (error) {
      if (!current()) return;
      this.close(name);
      this.problem = reasonOf(error);
    }
  }

  /** Ends the open lesson in favour of `next`, whose step the address may already name. */
  private close(next: string): void {
    const { step = null } = this.store.choices.peek();
    this.session?.leave(next, step);
    this.session?.files.release();
    this.session = undefined;
  }

  override updated(): void {
    const visit = this.session?.visit.peek() ?? 0;
    if (visit !== this.shownVisit)
      this.renderRoot.querySelector<HTMLElement>("mf-lesson-step, mf-homework-question")?.focus();
    this.shownVisit = visit;
  }

  override render() {
    const { store, session } = this;
    const { t } = store;
    if (this.problem) {
      return html`<div class="bar failed">
        <p class="problem" role="alert">${store.say(this.problem)}</p>
        <button @click=${() => store.choose({ lesson: null })}>${t("close")}</button>
      </div>`;
    }
    if (store.choices.value.lesson?.trim() === EDITOR)
      return html`<mf-lesson-editor .store=${store}></mf-lesson-editor>`;
    if (!session) return html`<div class="bar"></div>`;
    const { chart, picture } = session.step;
    return html`<section class="bar ${chart || picture ? "pictured" : ""}" role="group" aria-labelledby="title">
      ${this.header(session)}${keyed(`${session.name} ${session.visit.value}`, this.body(session))}
    </section>`;
  }

  private body(session: Session): TemplateResult {
    const [{ store }, { notebook }] = [this, session];
    if (!notebook)
      return html`<mf-lesson-step .store=${store} .session=${session}></mf-lesson-step>`;
    return notebook.student.value && !session.atDesk.value
      ? html`<mf-homework-question .store=${store} .session=${session} .notebook=${notebook}></mf-homework-question>`
      : html`<mf-homework-desk .store=${store} .session=${session} .notebook=${notebook}></mf-homework-desk>`;
  }

  private header(session: Session): TemplateResult {
    const { t } = this.store;
    const { title, steps } = session.lesson.value;
    const [n, index] = [LESSONS.indexOf(session.name) + 1, session.index.value];
    const { notebook } = session;
    const unnamed = !!notebook && !notebook.student.value;
    // Green would say that an answer is right.
    const look = (each: number) => {
      if (notebook) return notebook.answerTo(each) === null ? "" : "answered";
      return session.done.value.includes(each) ? "done" : "";
    };
    return html`<div class="head">
      <h2 id="title">${n ? t("lesson.numbered", { n, title }) : title}</h2>
      <div class="steps" role="group" aria-label=${t("lesson.steps")} ?hidden=${unnamed}>${steps.map(
        (_, each) => html`<button class=${look(each)}
          aria-label=${t("lesson.step", { n: each + 1, count: steps.length })}
          aria-current=${each === index && !session.atDesk.value ? "step" : nothing} @click=${() => session.goTo(each)}>${each + 1}</button>`,
      )}</div>
      <div class="links">
        <button class="link" ?hidden=${unnamed} @click=${() => session.goTo(index)}>${t("lesson.again")}</button>
        ${notebook && !unnamed ? html`<button class="link" @click=${() => session.goToDesk()}>${t("homework.hand-in")}</button>` : nothing}
        <button class="link" @click=${() => session.leave()}>${t(session.name === PREVIEW ? "editor.back" : "lesson.leave")}</button>
      </div>
    </div>`;
  }
}
