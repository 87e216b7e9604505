// One line under the charts: progress, a problem, or what the run shows.
import { html, nothing, type TemplateResult } from "lit";
import { keyed } from "lit/directives/keyed.js";
import type { Message } from "../runtime/protocol";
import { intakeOf } from "../state/intake";
import type { Store } from "../state/store";
import { engineChoices } from "../state/table";
import { answers, PASSING, plainly, trialStatus, waiting } from "../ui/trouble";
import "./advice";

export function problems(store: Store): TemplateResult {
  const { t, training, appearance, run, dialog } = store;
  const intake = intakeOf(store);
  const open = () => {
    dialog.value = { name: "data" };
  };
  const toDialog = html`<button aria-haspopup="dialog" @click=${open}>${t("intake.open")}</button>`;
  // The data dialog says these things itself.
  const inDialog = dialog.value?.name === "data";
  const trial = inDialog ? undefined : trialStatus(store, toDialog);
  const failure = inDialog || trial ? null : training.problem.value;
  const wrong = [
    failure,
    store.complaint.value?.at ? null : store.complaint.value,
    // After a failure, the run on screen is of other settings.
    ...(run && !training.problem.value ? run.refused : []),
    ...appearance.refused.value,
  ];
  const messages = wrong.filter((one): one is Message => !!one && one !== intake.problem.value);
  const key = failure?.key ?? "";
  const back = failure && !/^error\.(start|crash|silent|stopped)/.test(key);
  const rest = html`<div class="status wrong">
    <p role="alert" class="problem">${messages
      .slice(0, 3)
      .map((message) => plainly(store, message))
      .join(" ")}</p>
    ${answers(store, failure)}
    ${PASSING.test(key) ? html`<button class="primary" @click=${() => store.retry()}>${t("status.retry")}</button>` : nothing}
    ${/^(ask|error\.(read|file))\./.test(key) ? toDialog : nothing}
    ${back ? html`<button @click=${() => store.revert()}>${t(store.earlier ? "status.back" : "status.defaults")}</button>` : nothing}
  </div>`;
  return html`${trial}${messages.length ? rest : nothing}`;
}

export function status(store: Store): TemplateResult | typeof nothing {
  const { t, say, training, engine, run } = store;
  const loading = engine.loading.value;
  const progress = training.progress.value;
  // Python counts as starting until its first job, which may be waiting for a file.
  if (loading !== null && (loading < 1 || !progress)) {
    const doing = { key: loading < 1 ? "status.downloading" : "status.starting" };
    return waiting(store, { doing, share: 0.85 * loading });
  }
  // A link's first run has no earlier one to go back to, but there are the defaults.
  const wayBack = store.earlier || Object.keys(engineChoices(store.choices.value)).length;
  if (progress) return waiting(store, progress, wayBack ? () => store.revert() : undefined);
  const slow = training.busy.value ? null : store.slow.progress.value;
  const bar = slow ? waiting(store, slow, () => store.slow.cancel()) : nothing;
  if (!store.appearance.shows("status") || training.problem.value) return bar;
  const outcome = training.outcome.value;
  const unseen = run?.data.unseen.ratings;
  const notes = [
    ...(run?.data.notes ?? []),
    ...(unseen ? [{ key: "note.unseen", args: { count: unseen } }] : []),
  ];
  const earlier = outcome && store.player.epoch.value < store.player.last.value;
  // In a lesson, the best change is often the answer.
  const advised = outcome?.advice && !training.busy.value && !store.choices.value.lesson;
  // Hidden and not removed, since a search for advice may be under way in it.
  return html`${bar}<div class="status" ?hidden=${!!slow}>
    <p>${earlier ? html`<span class="muted">${t("diagnosis.at-end")} </span>` : nothing}<span data-diagnosis>${outcome ? say(outcome.diagnosis) : t("status.training")}</span>
      <span class="small muted">${notes.map((note) => plainly(store, note)).join(" ")}</span></p>
    ${advised ? keyed(run, html`<mf-advice .store=${store}></mf-advice>`) : nothing}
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
