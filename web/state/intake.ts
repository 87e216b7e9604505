// New files and reading options are tried aside, and enter the settings only once they load.
// So a bad file changes nothing, and the sliders go on working on what was there.

import { batch, computed, effect, signal, untracked } from "@preact/signals-core";
import type { Choices, Message, Progress, Started } from "../runtime/protocol";
import { Failure, reasonOf } from "./failure";
import { fileName, isBuiltIn } from "./files";
import { only } from "./pick";
import { OF_THE_DATA, TUNED } from "./resets";
import type { Store } from "./store";
import { engineChoices, MODELS, namesIn, sameChoices, unset } from "./table";

/** Which files to read, and how. */
const READING = namesIn("data", "reading");
type Changes = Record<string, string | null>;

export function intakeOf(store: Store): Intake {
  const kept = store.kept<Intake | null>("intake", null);
  if (!kept.peek()) kept.value = new Intake(store);
  return kept.peek() as Intake;
}

export class Intake {
  /** The files and options that are being tried, or that failed. */
  readonly draft = signal<Choices | null>(null);
  readonly progress = signal<Progress | null>(null);
  readonly problem = signal<Message | null>(null);
  /** Files that came along with others, and have no slot. */
  readonly spare = signal<string[]>([]);
  private trial?: AbortController;

  constructor(private readonly store: Store) {
    const chosen = computed(() => JSON.stringify(this.chosen));
    effect(() => {
      void chosen.value;
      untracked(() => this.dismiss());
    });
    const data = computed(() => this.wanted.data ?? "films");
    effect(() => {
      if (isBuiltIn(data.value)) this.spare.value = [];
    });
    effect(() => {
      // The last run's too, since a failure leads back to it.
      const last = store.training.last.value?.choices;
      const inUse = [store.choices.value, last, this.draft.value, this.spare.value];
      inUse.push(store.blackboard.before.value);
      store.files.keepOnly(inUse.flatMap((values) => Object.values(values ?? {})));
    });
  }

  /** The files and options in the settings. */
  get chosen(): Choices {
    return only(this.store.choices.value, READING);
  }

  get wanted(): Choices {
    return this.draft.value ?? this.chosen;
  }

  /** Tries these changes to the files and options. Null removes one. */
  change(changes: Changes, from = this.wanted): void {
    const draft = changed(from, changes);
    this.trial?.abort();
    const trial = new AbortController();
    this.trial = trial;
    const file = fileName(draft.data ?? "films");
    batch(() => {
      this.clearProblem();
      this.draft.value = draft;
      this.progress.value = { doing: { key: "progress.opening", args: { file } }, share: 0 };
    });
    this.load(draft, trial.signal).catch((error) => {
      const reason = reasonOf(error);
      // The engine's advice, a smaller k, is of no use while reading.
      if (!trial.signal.aborted)
        this.fail(reason.key === "error.memory" ? { key: "error.memory.reading" } : reason);
    });
  }

  fail(message: Message): void {
    this.trial?.abort();
    batch(() => {
      this.progress.value = null;
      this.problem.value = message;
      this.store.complain(message);
    });
  }

  /** Cancels the trial, or forgets the one that failed. */
  dismiss(): void {
    this.trial?.abort();
    batch(() => {
      this.clearProblem();
      this.draft.value = this.progress.value = null;
    });
  }

  private clearProblem(): void {
    if (this.store.complaint.peek() === this.problem.peek()) this.store.complaint.value = null;
    this.problem.value = null;
  }

  private async load(draft: Choices, signal: AbortSignal): Promise<void> {
    const { store, chosen } = this;
    const { data = "" } = chosen;
    // Whoever supplies the file that a link lacks wants the link's settings.
    const supplied = store.files.lacks(data) && fileName(data) === fileName(draft.data ?? "");
    const fresh = draft.data !== chosen.data && !supplied;
    const changes: Changes = { ...unset(fresh ? OF_THE_DATA : READING), ...draft };
    if (draft.kind !== chosen.kind && !supplied) Object.assign(changes, unset(TUNED));
    // Edits name users and items, which have just changed places.
    if (draft.swap !== chosen.swap) changes.edits = null;

    // The mean fits any data, so what fails here is the files' fault. The engine keeps what it read.
    const { kind, hasDates } = (await this.start({ ...draft, model: "mean" }, signal)).data;
    const { model = "", split } = store.choices.peek();
    const newlyImplicit = kind !== "ratings" && (fresh || store.run?.data.kind === "ratings");
    if (newlyImplicit && !supplied && MODELS[model]?.predictsRatings)
      Object.assign(changes, unset(["model", ...TUNED]));
    if ((split === "latest" || split === "user-last") && !hasDates) changes.split = null;

    const before = engineChoices(store.choices.peek());
    batch(() => {
      store.choose(changes);
      this.dismiss();
    });
    if (sameChoices(before, engineChoices(store.choices.peek()))) store.retry();
  }

  /** Starts a run that nobody sees. Aborting the signal ends it. */
  private async start(choices: Choices, signal: AbortSignal): Promise<Started> {
    const { engine } = this.store;
    const files = await this.store.files.attach(choices, signal);
    signal.throwIfAborted();
    const owner = engine.open();
    return new Promise((resolve, reject) => {
      const task = { type: "train", run: 0, choices, files } as const;
      const job = engine.start(owner, task, ({ type, body }) => {
        if (type === "progress") this.progress.value = body;
        if (type === "started") resolve(body);
        if (type === "failed") reject(new Failure(body));
      });
      signal.addEventListener("abort", () => {
        job.cancel();
        // By then the next run has claimed the worker's copy of the files.
        setTimeout(() => engine.close(owner));
      });
    });
  }
}

function changed(choices: Choices, changes: Changes): Choices {
  const entries = Object.entries({ ...choices, ...changes });
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => !!entry[1]));
}
