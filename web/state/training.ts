// The run on screen, and the one on its way.
import { batch, signal } from "@preact/signals-core";
import type { Engine, Job } from "../runtime/engine";
import type {
  Choices,
  Epoch,
  Listen,
  Message,
  Outcome,
  Progress,
  Started,
} from "../runtime/protocol";
import type { Recording } from "../runtime/recording";
import { reasonOf } from "./failure";
import type { Files } from "./files";
import { namesIn, sameChoices } from "./table";

/** While a slider moves, a run gets this long to show its first epoch before the next replaces it. */
const GRACE_MS = 120;
const MANY_RATINGS = 50_000;
const SKIPPED_FRAMES = 5;

export interface Run extends Started {
  number: number;
  choices: Choices;
  /** Set if Python has not made this run here: see opening.ts. */
  recording?: Recording;
}

export interface Listener {
  epoch(epoch: Epoch): void;
  done(run: Run, curve: Epoch[], outcome: Outcome): void;
  error(message: Message): void;
}

export class Training {
  /** These three change together, and only once a new run has something to show. */
  readonly run = signal<Run | null>(null);
  readonly curve = signal<readonly Epoch[]>([]);
  readonly outcome = signal<Outcome | null>(null);
  /** The last run that was shown, even if it has made way for a failure. The worker holds it. */
  readonly last = signal<Run | null>(null);
  /** The last finished run before this one, if it can be compared with it. */
  readonly ghost = signal<readonly Epoch[]>([]);
  /** The choices of the last run that came to its end. */
  readonly finished = signal<Choices | null>(null);
  readonly busy = signal(false);
  readonly progress = signal<Progress | null>(null);
  readonly problem = signal<Message | null>(null);

  private job?: Job;
  private wanted?: Choices;
  private grace?: ReturnType<typeof setTimeout>;
  private attempt?: AbortController;
  private frame = 0;

  constructor(
    private readonly worker: () => { engine: Engine; owner: number },
    private readonly files: Files,
    private readonly listener: Listener,
  ) {}

  /** While large data trains, drawing sits out some frames: the two may share a core. */
  get framesToSkip(): number {
    const large = (this.run.peek()?.data.train ?? 0) > MANY_RATINGS;
    return large && this.busy.peek() ? SKIPPED_FRAMES : 0;
  }

  get showsRecording(): boolean {
    return !!this.run.value?.recording && this.curve.value.length > 0;
  }

  train(choices: Choices): void {
    this.wanted = choices;
    this.busy.value = true;
    // A script may go on to change more, such as the held-out file after the training file.
    queueMicrotask(() => this.grace || this.sendWanted());
  }

  cancel(): void {
    this.attempt?.abort();
    this.job?.cancel();
    clearTimeout(this.grace);
    cancelAnimationFrame(this.frame);
    this.grace = this.wanted = undefined;
    this.frame = 0;
    this.busy.value = false;
    this.progress.value = null;
  }

  private async sendWanted(): Promise<void> {
    const choices = this.wanted;
    clearTimeout(this.grace);
    this.grace = undefined;
    if (!choices) return;
    batch(() => {
      this.cancel();
      this.busy.value = true;
    });
    this.grace = setTimeout(() => this.sendWanted(), GRACE_MS);
    const attempt = new AbortController();
    this.attempt = attempt;
    try {
      const files = await this.files.attach(choices, attempt.signal, (progress) => {
        if (!attempt.signal.aborted) this.progress.value = progress;
      });
      if (attempt.signal.aborted) return;
      this.progress.value = null;
      const task = { type: "train", run: this.last.peek()?.number ?? 0, choices, files } as const;
      const { engine, owner } = this.worker();
      this.job = engine.start(owner, task, this.follow(choices));
    } catch (error) {
      if (!attempt.signal.aborted) this.fail(reasonOf(error), choices);
    }
  }

  private follow(choices: Choices): Listen<Outcome> {
    let run: Run;
    const curve: Epoch[] = [];
    return ({ job, type, body }) => {
      if (type === "progress") this.progress.value = body;
      if (type === "failed") {
        // Left to the next frame, the last epochs would wipe the message out.
        if (this.frame) this.show(run, curve, null);
        this.fail(body, choices);
      }
      if (type === "started") {
        run = { ...body, number: job, choices };
        for (const message of run.refused) this.listener.error(message);
      }
      if (type === "epoch") {
        curve.push(body);
        // Epochs can come faster than frames. The first is drawn at once.
        if (curve.length === 1) this.show(run, curve, null);
        else if (!this.frame) this.onFrame(() => this.show(run, curve, null), this.framesToSkip);
        this.listener.epoch(body);
        if (curve.length === 1) queueMicrotask(() => this.sendWanted());
      }
      if (type === "done") {
        this.show(run, curve, body);
        if (!this.wanted) this.listener.done(run, curve, body);
        queueMicrotask(() => this.sendWanted());
      }
    };
  }

  private onFrame(draw: () => void, skip: number): void {
    this.frame = requestAnimationFrame(skip ? () => this.onFrame(draw, skip - 1) : draw);
  }

  private show(run: Run, curve: Epoch[], outcome: Outcome | null): void {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    // The same run takes the place of its recording only once it is whole, so that nothing jumps.
    if (this.showsRecording && !outcome) return;
    const before = this.run.peek();
    batch(() => {
      if (before && before !== run && !this.showsRecording) {
        if (!comparable(before, run)) this.ghost.value = [];
        else if (this.outcome.peek() && this.curve.peek().length)
          this.ghost.value = this.curve.peek();
      }
      this.run.value = this.last.value = run;
      this.curve.value = [...curve];
      this.outcome.value = outcome;
      if (outcome) this.finished.value = run.choices;
      this.problem.value = this.progress.value = null;
      this.busy.value = !outcome || !!this.wanted;
    });
  }

  /** If other choices than the run's have failed, it goes: it would stand under their name. */
  fail(message: Message, choices?: Choices): void {
    // Nobody wants to hear about choices that have been changed since.
    if (this.wanted) {
      queueMicrotask(() => this.sendWanted());
      return;
    }
    const run = this.run.peek();
    batch(() => {
      if (run && choices && !sameChoices(run.choices, choices)) {
        this.run.value = this.outcome.value = null;
        this.curve.value = this.ghost.value = [];
      }
      this.problem.value = message;
      this.progress.value = null;
      this.busy.value = false;
    });
    this.listener.error(message);
  }
}

const MEASURED_BY = [
  "metric",
  "candidates",
  "objective-sse",
  "objective-penalty",
  "errors-on",
  ...namesIn("selection"),
];

function comparable(a: Run, b: Run): boolean {
  const same = (name: string) => a.settings[name] === b.settings[name];
  return a.data.id === b.data.id && MEASURED_BY.every(same);
}
