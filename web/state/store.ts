// One playground's state. Data flows one way: choices → worker → run → panels.

import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals-core";
import { type Engine, sharedEngine } from "../runtime/engine";
import type {
  AnswerOf,
  ArgsOf,
  Choices,
  Message,
  Progress,
  Value,
  ViewName,
} from "../runtime/protocol";
import { Appearance } from "./appearance";
import { Blackboard } from "./blackboard";
import { Failure } from "./failure";
import { Files, usesOwnFile } from "./files";
import { playOpening, recordedAnswer, whenLive } from "./opening";
import { OwnFiles } from "./own-files";
import { only } from "./pick";
import { Player } from "./player";
import { OF_THE_DATA } from "./resets";
import { resumeOwnData } from "./resume";
import { chosenValue } from "./settings";
import { SlowQuestions } from "./slow";
import { engineChoices, MODELS, namesIn, sameChoices, unset } from "./table";
import { type Listener, Training } from "./training";
import { type Lasting, Work } from "./work";

/** Positions in the catalogs. With both set, a cell is selected. */
export interface Selection {
  user: number | null;
  item: number | null;
}

export interface Complaint extends Message {
  /** The control that was misused, if it shows the message itself. */
  at?: string;
}

export interface AskOptions<Answer> {
  /** The epoch on screen, unless given. */
  epoch?: number;
  /** Aborting it cancels the work. The promise then never settles. */
  signal?: AbortSignal;
  /** Nobody has asked for it, so it gives way to all other work. */
  background?: boolean;
  /** Without it, the status line shows the progress of a slow answer, and can cancel it. */
  onProgress?(progress: Progress): void;
  onPartial?(soFar: Answer): void;
}

export class Store {
  /** The student's own model, while it is the chosen one, and the worker that alone holds it. */
  readonly own = signal<{ name: string; engine: Engine; owner: number; unwatch(): void } | null>(
    null,
  );
  readonly work = new Work();
  readonly slow = new SlowQuestions();
  private readonly ownFiles = new OwnFiles(this.work);
  readonly files = new Files(this.ownFiles);
  readonly choices = signal<Choices>({});
  readonly appearance = new Appearance(this.choices);
  readonly training: Training;
  readonly player = new Player(
    computed(() => this.training.curve.value.length),
    () => this.appearance.atEpoch.peek() === null || this.choose({ "at-epoch": null }),
  );
  readonly selection = signal<Selection>({ user: null, item: null });
  /** The student's own ratings, as item positions and values, for the map to show. */
  readonly you = signal<[number[], number[]] | null>(null);
  /** Something that the user just did wrong, such as typing a value out of range. */
  readonly complaint = signal<Complaint | null>(null);
  /** The open dialog, and any files that were dropped on the playground to open it. */
  readonly dialog = signal<{ name: string; files?: File[] } | null>(null);

  private sharedOwner = 0;
  private stops: (() => void)[] = [];
  private readonly keptSignals = new Map<string, Signal<unknown>>();

  readonly blackboard = new Blackboard(this);

  constructor(private readonly listener: Listener) {
    this.training = new Training(
      () => ({ engine: this.engine, owner: this.owner }),
      this.files,
      listener,
    );
  }

  /** Changes when `Selection` positions and every view's answers stop applying. */
  readonly dataKey = computed(() => `${this.lossesAtRun.value}:${this.lastRun?.data.id}`);
  private readonly lossesAtRun = computed(
    () => this.lastRun && `${this.own.peek()?.owner}:${this.engine.losses.peek()}`,
  );

  get engine(): Engine {
    return this.own.peek()?.engine ?? sharedEngine;
  }

  private get owner(): number {
    return this.own.peek()?.owner ?? this.sharedOwner;
  }

  get run() {
    return this.training.run.value;
  }

  private get lastRun() {
    return this.training.last.value;
  }

  /** Whether another model or other data is on its way, so that the run on screen is not theirs. */
  get outdated(): boolean {
    const [choices, run] = [this.choices.value, this.run];
    return !!run && ["model", "data"].some((name) => choices[name] !== run.choices[name]);
  }

  get locale() {
    return this.appearance.locale.value;
  }

  /** The chosen model, or the one that Python picked for the data. */
  get model(): string {
    const chosen = this.choices.value.model ?? "";
    const known = Object.hasOwn(MODELS, chosen) || chosen === this.own.value?.name;
    return known ? chosen : String(this.lastRun?.settings.model ?? "sgd");
  }

  readonly t = (key: string, args?: Message["args"]): string => this.locale.text(key, args);
  readonly say = (message: Message): string => this.locale.say(message);

  /** What a control shows: a choice on its way to Python, or else the value in force. */
  value(name: string): Value {
    const [choices, run] = [this.choices.value, this.run];
    const settled = run && (choices[name] === undefined || choices[name] === run.choices[name]);
    return settled ? (run.settings[name] ?? null) : chosenValue(choices, name);
  }

  /** Null returns a setting to its default. */
  choose(changes: Record<string, Value>, from = this.choices.peek()): void {
    const entries = Object.entries({ ...from, ...changes });
    const kept = entries.filter(([, value]) => value !== null);
    this.replaceChoices(Object.fromEntries(kept.map(([name, value]) => [name, String(value)])));
  }

  replaceChoices(choices: Choices): void {
    batch(() => {
      this.complaint.value = null;
      if (!sameChoices(choices, this.choices.peek())) this.choices.value = choices;
    });
  }

  select(change: Partial<Selection>): void {
    this.selection.value = { ...this.selection.peek(), ...change };
  }

  complain(message: Complaint): void {
    this.complaint.value = message;
    this.listener.error(message);
  }

  /** State that outlives the panel that made it. If `lasting`, it is JSON and outlives a reload. */
  kept<T>(name: string, initial: T, lasting?: Lasting): Signal<T> {
    if (!this.keptSignals.has(name)) {
      const state = lasting ? this.work.signal(name, initial, lasting) : signal(initial);
      this.keptSignals.set(name, state);
    }
    return this.keptSignals.get(name) as Signal<T>;
  }

  /** Drops the user's files and all lasting state, here and in storage. */
  forget(): void {
    batch(() => {
      if (usesOwnFile(this.choices.peek())) this.choose(unset(OF_THE_DATA));
      this.files.forget();
      this.work.forget();
    });
  }

  /** Calls a function in mfplay/page/views on the run on screen. Rejects with a Failure. */
  ask<Name extends ViewName>(
    view: Name,
    args: ArgsOf<Name>,
    options: AskOptions<AnswerOf<Name>> = {},
  ): Promise<AnswerOf<Name>> {
    const run = this.training.run.peek()?.number ?? 0;
    const epoch = options.epoch ?? this.player.epoch.peek();
    if (this.training.run.peek()?.recording) {
      const answer = recordedAnswer(this, view, args, epoch);
      if (answer) return Promise.resolve(answer);
      return whenLive(this, options.signal).then(() => this.ask(view, args, options));
    }
    return new Promise((resolve, reject) => {
      if (options.signal?.aborted) return;
      const { background } = options;
      const task = { type: "ask", run, view, epoch, args, background } as const;
      const stop = () => {
        job.cancel();
        watched?.end();
      };
      const cancel = () => {
        stop();
        reject(new Failure({ key: "status.cancelled" }));
      };
      const watched = background || options.onProgress ? undefined : this.slow.watch(cancel);
      const job = this.engine.start(this.owner, task, ({ type, body }) => {
        if (type === "progress") (options.onProgress ?? watched?.news)?.(body);
        if (type === "partial") options.onPartial?.(body);
        if (type === "done" || type === "failed") watched?.end();
        if (type === "done") resolve(body);
        if (type === "failed") reject(new Failure(body));
      });
      options.signal?.addEventListener("abort", stop);
    });
  }

  /** Chooses a model that this other worker holds, until another is chosen or the worker ends. */
  adopt(name: string, engine: Engine, changes: Record<string, Value>): void {
    const before = this.own.peek();
    const lost = () => {
      this.choose({ model: null });
      const { key = "" } = engine.lastLoss ?? {};
      if (key.startsWith("error."))
        this.complain({ key: key.replace("error.silent", "code.silent") });
    };
    const losses = engine.losses.peek();
    before?.unwatch();
    const unwatch = engine.losses.subscribe((now) => now === losses || lost());
    batch(() => {
      this.own.value = {
        name,
        engine,
        unwatch,
        owner: before?.engine === engine ? before.owner : engine.open(),
      };
      this.choose({ ...changes, model: name });
    });
    // A link or a reload may have chosen that name already.
    if (!this.training.busy.peek()) this.retry();
  }

  private dropOwn(): void {
    const own = this.own.peek();
    if (!own) return;
    own.unwatch();
    this.training.cancel();
    this.own.value = null;
    // Its code may never return. The views take this reason for a run that has been replaced.
    own.engine.stop({ key: "error.no-run" });
  }

  retry(): void {
    if (this.choices.peek().model !== this.own.peek()?.name) this.dropOwn();
    this.training.problem.value = null;
    this.training.train(engineChoices(this.choices.peek()));
  }

  /** The choices before these: of the run on screen, unless that is the one that failed. */
  get earlier(): Choices | null {
    const now = engineChoices(this.choices.value);
    const before = [this.lastRun?.choices, this.training.finished.value];
    return before.find((choices) => choices && !sameChoices(choices, now)) ?? null;
  }

  /** Goes back to the earlier choices, or to the defaults if there are none. */
  revert(): void {
    this.replaceChoices({ ...only(this.choices.peek(), namesIn("page")), ...this.earlier });
  }

  /** Trains now, and whenever the choices change. */
  start(): void {
    this.sharedOwner = sharedEngine.open();
    this.work.open();
    const forEngine = computed(() => JSON.stringify(engineChoices(this.choices.value)));
    const refused = computed(() => JSON.stringify(this.appearance.refused.value));
    const { atEpoch } = this.appearance;
    this.stops = [
      this.ownFiles.watch(),
      resumeOwnData(this),
      on(this.blackboard.followed, () => this.blackboard.follow()),
      this.appearance.followLanguage((message) => this.complain(message)),
      on(forEngine, () => {
        this.player.release(atEpoch.peek());
        this.retry();
      }),
      on(atEpoch, () => this.player.release(atEpoch.peek())),
      playOpening(this),
      on(refused, () => this.appearance.refused.value.forEach(this.listener.error)),
      on(this.dataKey, () => {
        this.select({ user: null, item: null });
        this.you.value = null;
      }),
      on(sharedEngine.losses, () => {
        const { busy, problem } = this.training;
        if (this.run && this.engine.lastLoss && !busy.value && !problem.value) {
          this.training.fail(this.engine.lastLoss);
        }
      }),
    ];
  }

  stop(): void {
    for (const stop of this.stops.splice(0)) stop();
    this.work.close();
    this.player.pause();
    this.training.cancel();
    this.dropOwn();
    if (this.sharedOwner) sharedEngine.close(this.sharedOwner);
    this.sharedOwner = 0;
  }
}

/** Runs `react` now and on each change of `source`, and of nothing else that it reads. */
function on(source: { value: unknown }, react: () => void): () => void {
  return effect(() => {
    void source.value;
    untracked(react);
  });
}
