// A lesson's own data files, held in the worker for as long as the lesson is open.
// Its figures need them even while the run on screen uses other data.
import { signal } from "@preact/signals-core";
import type { Engine } from "../runtime/engine";
import type { Choices, Message } from "../runtime/protocol";
import { reasonOf } from "../state/failure";
import type { Store } from "../state/store";
import { namesIn } from "../state/table";
import { type Lesson, namesFiles } from "./format";

interface Holder {
  engine: Engine;
  owner: number;
  losses: number;
  abort: AbortController;
}

export class OwnFiles {
  /** Where the worker has each file, by setting. Null until it has them all. */
  readonly paths = signal<Choices | null>(null);
  readonly problem = signal<Message | null>(null);
  private holder?: Holder;

  constructor(
    private readonly store: Store,
    private readonly lesson: Lesson,
  ) {
    if (!namesFiles(lesson).length) this.paths.value = {};
  }

  /** Hands the files over once, and again to each worker that takes that one's place. */
  hold(): void {
    const { engine, training, run } = this.store;
    if (!namesFiles(this.lesson).length || !run || training.problem.value) return;
    const losses = engine.losses.peek();
    if ((this.holder?.engine === engine && this.holder.losses === losses) || training.busy.value)
      return;
    this.release();
    const abort = new AbortController();
    this.holder = { engine, losses, owner: engine.open(), abort };
    this.paths.value = this.problem.value = null;
    this.read(this.holder).catch((error) => {
      if (!abort.signal.aborted) this.problem.value = reasonOf(error);
    });
  }

  release(): void {
    this.holder?.abort.abort();
    this.holder?.engine.close(this.holder.owner);
    this.holder = undefined;
  }

  /** By a run that nobody sees, of the mean, which fits any data. */
  private async read({ engine, owner, abort }: Holder): Promise<void> {
    const reading = Object.entries(this.lesson.settings)
      .filter(([name, value]) => value !== null && namesIn("data", "reading").includes(name))
      .map(([name, value]) => [name, String(value)]);
    const choices: Choices = { ...Object.fromEntries(reading), model: "mean" };
    const files = await this.store.files.attach(choices, abort.signal);
    if (abort.signal.aborted) return;
    engine.start(owner, { type: "train", run: 0, choices, files }, (reply) => {
      if (reply.type === "failed") this.problem.value = reply.body;
      if (reply.type !== "started") return;
      const { settings } = reply.body;
      this.paths.value = Object.fromEntries(
        Object.keys(files).map((name) => [name, String(settings[name])]),
      );
    });
  }
}
