import { css, html, nothing, type TemplateResult } from "lit";
import type { AnswerOf, ArgsOf, Message, Progress, ViewName } from "../runtime/protocol";
import { reasonOf } from "../state/failure";
import type { Part } from "./part";

/** News can come after every slice of the worker's, far more often than is worth drawing. */
const REDRAW_MS = 100;

export const jobStyles = css`
  .job { min-height: 30px; flex: 1 1 220px; }
  .job progress { flex: 0 1 140px; min-width: 0; }
  @container (max-width: 600px) { .job { order: 1; min-height: 20px; } }
`;

interface State {
  progress?: Progress;
  problem?: Message;
  /** The number of the run on screen when it stopped. A fault says nothing about a later one. */
  run?: number;
  /** While it runs: cancels it, and hands on what has arrived. */
  end?(): void;
}

/**
 * Work that the user starts, watches and may cancel. It is held in the store, so it goes on while
 * its panel is closed. It stops when the data changes. What has arrived by then stays.
 */
export class LongJob {
  constructor(private readonly host: Part) {}

  private get state() {
    return this.host.store.kept<State>(`job.${this.host.localName}`, {});
  }

  get running(): boolean {
    return !!this.state.value.end;
  }

  /** `receive` gets each result so far, and then the whole. */
  start<Name extends ViewName>(
    view: Name,
    args: ArgsOf<Name>,
    receive: (result: AnswerOf<Name>, whole: boolean) => void,
  ): void {
    const { store } = this.host;
    this.stop();
    const [abort, dataKey] = [new AbortController(), store.dataKey.peek()];
    let progress: Progress | undefined;
    let undrawn: AnswerOf<Name>[] = [];
    const draw = () => {
      for (const result of undrawn.splice(0)) receive(result, false);
      this.state.value = { progress, end };
    };
    const timer = setInterval(draw, REDRAW_MS);
    const unwatch = store.dataKey.subscribe((now) => now === dataKey || this.stop());
    const end = () => {
      abort.abort();
      clearInterval(timer);
      unwatch();
      draw();
    };
    const onProgress = (news: Progress) => {
      progress = news;
    };
    const onPartial = (result: AnswerOf<Name>) => {
      undrawn = [result];
    };
    draw();
    store.ask(view, args, { signal: abort.signal, onProgress, onPartial }).then(
      (result) => {
        this.stop();
        receive(result, true);
      },
      (error) => this.stop(reasonOf(error)),
    );
  }

  stop(problem?: Message): void {
    this.state.peek().end?.();
    this.state.value = { problem, run: this.host.store.training.run.peek()?.number };
  }

  /** One button starts and cancels, so that it keeps the focus. Progress or a fault follows it. */
  controls(label: string, start: () => void, enabled: boolean, primary = false): TemplateResult {
    const { t, say } = this.host.store;
    const [{ progress, problem, run }, { running }] = [this.state.value, this];
    const doing = progress ? say(progress.doing) : t("status.training");
    return html`<button class=${primary && !running ? "primary" : ""} ?disabled=${!running && !enabled}
        @click=${running ? () => this.stop() : start}>${running ? t("cancel") : label}</button>
      <div class="job row small">
        ${running ? html`<progress value=${progress?.share ?? 0} aria-label=${label}></progress><span class="muted figures">${doing}</span>` : nothing}
        ${problem && run === this.host.store.run?.number ? html`<p class="problem" role="alert">${say(problem)}</p>` : nothing}
      </div>`;
  }
}
