// One line under the charts: progress, a problem, or what the run shows.
import { html, nothing, type TemplateResult } from "lit";
import type { Message } from "../runtime/protocol";
import type { Store } from "../state/store";

/** Trying again can help with these. Anything else needs other settings or another file. */
const PASSING = /^error\.(start|crash|silent|stopped|download|memory|internal|file\.(http|fetch))/;

export function problems(store: Store): TemplateResult | typeof nothing {
  const { t, say, training, appearance, run } = store;
  const failure = training.problem.value;
  const wrong = [
    failure,
    store.complaint.value,
    ...(run?.refused ?? []),
    ...appearance.refused.value,
  ];
  const messages = wrong.filter((message): message is Message => !!message);
  if (!messages.length) return nothing;
  const action = !failure
    ? nothing
    : PASSING.test(failure.key)
      ? html`<button class="primary" @click=${() => store.retry()}>${t("status.retry")}</button>`
      : nothing;
  const back = failure && !/^error\.(start|crash|silent|stopped)/.test(failure.key);
  return html`<div class="status wrong">
    <p role="alert" class="problem">${messages.slice(0, 3).map(say).join(" ")}</p>
    ${answers(store, failure)} ${action}
    ${back ? html`<button @click=${() => store.revert()}>${t(run ? "status.back" : "status.defaults")}</button>` : nothing}
  </div>`;
}

/** Where a file is ambiguous, the engine names the setting that settles it, and its values. */
function answers(store: Store, question: Message | null) {
  const { setting, answers } = question?.args ?? {};
  if (!setting || !answers) return nothing;
  return String(answers)
    .split("|")
    .map(
      (answer) =>
        html`<button @click=${() => store.choose({ [setting]: answer })}>${store.t(`setting.${setting}`)}: ${answer}</button>`,
    );
}

export function status(store: Store): TemplateResult | typeof nothing {
  const { t, say, training, engine, run } = store;
  const loading = engine.loading.value;
  const progress =
    loading === null
      ? training.progress.value
      : {
          doing: { key: loading < 1 ? "status.downloading" : "status.starting" },
          share: 0.85 * loading,
        };
  if (progress) {
    return html`<div class="status">
      <p id="doing">${say(progress.doing)}</p><progress aria-labelledby="doing" value=${progress.share}></progress>
      ${run && loading === null ? html`<button @click=${() => store.revert()}>${t("cancel")}</button>` : nothing}
    </div>`;
  }
  if (!store.appearance.shows("status") || training.problem.value) return nothing;
  const outcome = training.outcome.value;
  const unseen = run?.data.unseen.ratings;
  const notes = [
    ...(run?.data.notes ?? []),
    ...(unseen ? [{ key: "note.unseen", args: { count: unseen } }] : []),
  ];
  return html`<div class="status">
    <p><span data-diagnosis>${outcome ? say(outcome.diagnosis) : t(run ? "status.training" : "waiting")}</span>
      <span class="small muted">${notes.map(say).join(" ")}</span></p>
  </div>`;
}

/** For a screen reader: once a run, never once an epoch. */
export function announcement({ training, t, say, locale }: Store): string {
  const [outcome, last] = [training.outcome.value, training.curve.value.at(-1)?.heldout];
  if (!outcome || training.busy.value) return "";
  const score =
    typeof last === "number" ? t("status.result", { value: locale.number(last, 3) }) : "";
  return `${score} ${say(outcome.diagnosis)}`;
}
