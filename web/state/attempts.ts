// What a Run button starts: one piece of work at a time, in a sandbox.
import { signal } from "@preact/signals-core";
import type { Message } from "../runtime/protocol";
import { reasonOf } from "./failure";
import { Sandbox } from "./sandbox";
import type { Store } from "./store";
import { MODELS } from "./table";

export class Attempts {
  readonly sandbox = new Sandbox();
  readonly busy = signal(false);
  /** Why the last one ended without a result. */
  readonly problem = signal<Message | null>(null);
  private number = 0;

  /** `work` is told whether it is still wanted. */
  async start(work: (wanted: () => boolean) => Promise<void>): Promise<void> {
    if (this.busy.peek()) this.stop();
    const number = ++this.number;
    this.busy.value = true;
    this.problem.value = null;
    try {
      await work(() => number === this.number);
    } catch (error) {
      if (number !== this.number) return;
      const reason = reasonOf(error);
      if (/^error\.(silent|crash|memory)/.test(reason.key)) this.stop();
      this.problem.value = reason.key === "error.silent" ? { key: "code.silent" } : reason;
    }
    if (number === this.number) this.busy.value = false;
  }

  stop(): void {
    this.number++;
    if (this.busy.peek()) this.problem.value = { key: "code.stopped" };
    this.busy.value = false;
    this.sandbox.stop();
  }

  /** The text for while it is busy. */
  doing(key: string): string {
    return this.sandbox.engine.loading.value === null ? key : "status.starting";
  }
}

/** They outlive their panel. */
export function attemptsOf(store: Store, name: string): Attempts {
  const kept = store.kept<Attempts | null>(`${name}.attempts`, null);
  kept.value ??= new Attempts();
  return kept.value;
}

/** Whether the chosen model's λ and γ are those of a plain SGD step or ALS solve. */
export function suitsPlainCode(store: Store): boolean {
  const view = MODELS[store.model]?.stepView;
  return view === "sgd" || view === "als";
}
