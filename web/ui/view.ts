import type { ReactiveController } from "lit";
import type { AnswerOf, ArgsOf, Message, ViewName } from "../runtime/protocol";
import { reasonOf } from "../state/failure";
import { namesIn } from "../state/table";
import { Tied } from "../state/tied";
import type { Part } from "./part";

/** While a run trains, a view rests this long between questions, and leaves the worker to it. */
const REST_MS = 60;
/** A question that has taken this long is dropped once it is out of date. */
const PATIENCE_MS = 150;

type Follows = "epoch" | "run" | "split";

/** TypeScript lets a function return more keys than it must. Python would refuse them. */
type Exactly<Given, Wanted> = Given & Record<Exclude<keyof Given, keyof Wanted>, never>;

/**
 * Keeps a panel supplied with the answer of a function in mfplay/page/views. It asks again when the
 * arguments change or what it `follows` does, one question at a time. The last answer stays until
 * the next arrives, so nothing blanks, unless the data changes or the run or the question
 * fails. Arguments of null mean "nothing to ask".
 */
export class View<Name extends ViewName, const Args extends ArgsOf<Name> = ArgsOf<Name>>
  implements ReactiveController
{
  problem?: Message;
  private readonly answer = new Tied<AnswerOf<Name>>();
  private asked = "";
  /** The run that was gone when a question about it arrived. The next one is asked again. */
  private gone?: number;
  private pending?: { abort: AbortController; since: number; subject: string };
  private rest?: { timer: ReturnType<typeof setTimeout>; subject: string };

  constructor(
    private readonly host: Part,
    private readonly name: Name,
    private readonly args: () => Exactly<Args, ArgsOf<Name>> | null,
    private readonly follows: Follows | (() => Follows) = "epoch",
  ) {
    host.addController(this);
  }

  get value(): AnswerOf<Name> | undefined {
    const { run, dataKey } = this.host.store;
    return run ? this.answer.of(dataKey.value) : undefined;
  }

  retry(): void {
    this.asked = "";
    this.problem = undefined;
    this.host.requestUpdate();
  }

  hostUpdate(): void {
    const { store } = this.host;
    const [run, args] = [store.run, this.args()];
    if (!run || !args) {
      this.hostDisconnected();
      this.answer.clear();
      this.problem = undefined;
      return;
    }
    const follows = typeof this.follows === "string" ? this.follows : this.follows();
    const split = namesIn("split").map((n) => run.settings[n]);
    const subject = JSON.stringify([
      store.dataKey.value,
      follows === "split" ? split : run.number,
      args,
    ]);
    const epoch = follows === "epoch" ? store.player.epoch.value : 0;
    const training = store.training.busy.value;
    if (this.asked === subject + epoch && (this.gone ?? run.number) === run.number) return;
    if (training && this.rest?.subject === subject) return;
    if (this.pending) {
      const slow = performance.now() - this.pending.since > PATIENCE_MS;
      if (!slow || this.pending.subject === subject) return;
      this.pending.abort.abort();
    }
    this.asked = subject + epoch;
    this.gone = undefined;
    void this.ask(args, run.number, epoch, subject);
  }

  hostDisconnected(): void {
    this.pending?.abort.abort();
    clearTimeout(this.rest?.timer);
    this.pending = this.rest = undefined;
    this.asked = "";
  }

  private async ask(args: ArgsOf<Name>, run: number, epoch: number, subject: string) {
    const { store } = this.host;
    const [abort, dataKey, since] = [
      new AbortController(),
      store.dataKey.peek(),
      performance.now(),
    ];
    this.pending = { abort, since, subject };
    try {
      const value = await store.ask(this.name, args, { epoch, signal: abort.signal });
      if (abort.signal.aborted) return; // a later question may have been answered already
      this.answer.set(dataKey, value);
      this.problem = undefined;
    } catch (error) {
      if (abort.signal.aborted) return;
      const reason = reasonOf(error);
      // The run that it asked about has been replaced or lost, which the shell deals with.
      if (reason.key === "error.no-run") this.gone = run;
      else {
        this.answer.clear();
        this.problem = reason;
      }
    }
    this.pending = undefined;
    clearTimeout(this.rest?.timer);
    const wake = () => {
      this.rest = undefined;
      this.host.requestUpdate();
    };
    this.rest = { timer: setTimeout(wake, REST_MS + performance.now() - since), subject };
    this.host.requestUpdate();
  }
}
