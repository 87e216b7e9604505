// A worker for a student's code, which serves nobody else and can be thrown away at any moment.
import { Engine } from "../runtime/engine";
import type {
  AnswerOf,
  ArgsOf,
  Attachment,
  Choices,
  Listen,
  Outcome,
  ViewName,
} from "../runtime/protocol";
import { Failure } from "./failure";

interface Options<Answer> {
  files?: Record<string, Attachment>;
  onPartial?(soFar: Answer): void;
}

export class Sandbox {
  engine = new Engine();
  private owner = this.engine.open();

  /** Asks a view about these choices, or about the smallest data set. Rejects with a Failure. */
  async ask<Name extends ViewName>(
    view: Name,
    args: ArgsOf<Name>,
    given: Choices = { data: "worked" },
    { files = {}, onPartial }: Options<AnswerOf<Name>> = {},
  ): Promise<AnswerOf<Name>> {
    const { engine, owner } = this;
    // Training the mean, which takes no time, is how a worker comes to hold the data.
    const choices = { ...given, model: "mean" };
    const [run] = await finished<Outcome>((listen) =>
      engine.start(owner, { type: "train", run: 0, choices, files }, listen),
    );
    const task = { type: "ask", run, view, epoch: 0, args } as const;
    return (await finished((listen) => engine.start(owner, task, listen), onPartial))[1];
  }

  /** Ends the worker, even in an endless loop. */
  stop(): void {
    this.engine.stop({ key: "code.stopped" });
    this.engine = new Engine();
    this.owner = this.engine.open();
  }
}

/** The job's number and its result. */
function finished<T>(start: (listen: Listen<T>) => void, onPartial?: (soFar: T) => void) {
  return new Promise<[number, T]>((resolve, reject) => {
    start(({ job, type, body }) => {
      if (type === "partial") onPartial?.(body);
      if (type === "done") resolve([job, body]);
      if (type === "failed") reject(new Failure(body));
    });
  });
}
