// The page's end of the worker.
import { signal } from "@preact/signals-core";
import { BOOT_BYTES, downloadPacks, START_BYTES } from "./downloads";
import { LaterPacks } from "./later-packs";
import { Pool } from "./pool";
import type {
  AnswerOf,
  Ask,
  Delivery,
  Help,
  Helped,
  Listen,
  Message,
  Outcome,
  Reply,
  Report,
  Request,
  Task,
  Train,
  ViewName,
} from "./protocol";
import { STALL_SECONDS } from "./stall";
import workerUrl from "./worker?worker&url";

const LAUNCH_MS = 50;
const SILENT_SECONDS = 15;
/** Python says nothing while it boots, which takes long on an old phone. */
const BOOT_SECONDS = 120;
/** Of jobs and owners. A playground may change workers, and must not take one's run for another's. */
let lastNumber = 0;

export interface Job {
  number: number;
  cancel(): void;
}

export class Engine {
  /** How much of the runtime has arrived, while it starts. */
  readonly loading = signal<number | null>(null);
  /** Python is about to boot, and needs the processor more than any animation does. */
  readonly starting = () => (this.loading.peek() ?? 0) > (0.9 * BOOT_BYTES) / START_BYTES;
  /** Counts the workers lost. Runs and positions from before a loss mean nothing after it. */
  readonly losses = signal(0);
  lastLoss?: Message;
  /** Settles once the worker's thread runs, or shortly after it was asked for. */
  launched?: Promise<unknown>;
  private worker?: Worker;
  private channel?: LaterPacks;
  private readonly listeners = new Map<number, Listen<unknown>>();
  private readonly owners = new Set<number>();
  private watchdog?: ReturnType<typeof setInterval>;
  private patience = 0;
  private received = 0;

  constructor(private readonly pool?: Pool) {}

  /** Each owner has an experiment of its own. The worker lasts while any is open. */
  open(): number {
    this.owners.add(++lastNumber);
    return lastNumber;
  }

  close(owner: number): void {
    this.owners.delete(owner);
    this.post({ type: "close", owner });
    // An element that is only being moved opens again at once.
    setTimeout(() => this.owners.size || this.stop({ key: "error.stopped" }));
  }

  /** `listen` hears replies until one is `done` or `failed`, or the job is cancelled. */
  start(owner: number, task: Train, listen: Listen<Outcome>): Job;
  start<Name extends ViewName>(owner: number, task: Ask<Name>, listen: Listen<AnswerOf<Name>>): Job;
  start(owner: number, task: Help, listen: Listen<Uint8Array>): Job;
  start(owner: number, task: Task, listen: Listen<never>): Job {
    const job = ++lastNumber;
    this.listeners.set(job, listen as Listen<unknown>);
    this.warmUp();
    this.post({ ...task, owner, job, room: this.pool?.room });
    const cancel = () => this.forget(job) && this.post({ type: "cancel", job });
    return { number: job, cancel };
  }

  /** Starts Python, if it is not running, before there is any work for it. */
  warmUp(): void {
    try {
      this.worker ??= this.spawn();
    } catch (error) {
      queueMicrotask(() => this.crash("error.start", error));
    }
  }

  /** Ends the worker, even in an endless loop. Its jobs fail; the next one starts a new worker. */
  stop(why: Message): void {
    this.worker?.terminate();
    this.worker = this.channel = undefined;
    clearInterval(this.watchdog);
    this.loading.value = null;
    for (const job of [...this.listeners.keys()]) this.deliver({ job, type: "failed", body: why });
    this.pool?.endAll();
    this.lastLoss = why;
    this.losses.value++;
  }

  /** The browser words the cause, in English and for a programmer, so it goes to the console. */
  private crash(key: string, cause: unknown): void {
    console.warn("MF Playground:", cause);
    this.stop({ key });
  }

  private post(request: Request): void {
    this.channel?.post(request);
  }

  private spawn(): Worker {
    // After a fault, a cached file may be to blame.
    const faulty = /^error\.(start|crash|silent)/.test(this.lastLoss?.key ?? "");
    const name = faulty ? "retry" : "mf-playground";
    const worker = new Worker(startableUrl(), { type: "module", name });
    this.launched = new Promise((resolve) => {
      worker.addEventListener("message", resolve, { once: true });
      setTimeout(resolve, LAUNCH_MS);
    });
    this.loading.value = this.received = 0;
    this.patience = STALL_SECONDS;
    this.channel = new LaterPacks(worker, (reply) => this.deliver(reply));
    worker.onmessage = ({ data }: MessageEvent<Report>) => this.hear(data);
    worker.onerror = (event) => {
      event.preventDefault();
      const key = this.loading.peek() === null ? "error.crash" : "error.start";
      this.crash(key, event.message ?? "The worker's script did not load.");
    };
    // A browser kills a worker without a word. A live one reports after every slice.
    this.watchdog = setInterval(() => {
      if (!this.channel?.busy || --this.patience >= 0) return;
      if (this.loading.peek() === null) this.stop({ key: "error.silent" });
      else this.crash("error.start", "The download of Python stalled.");
    }, 1000);
    void this.supply(worker, name === "retry" ? "reload" : "default");
    return worker;
  }

  private async supply(worker: Worker, cache: RequestCache): Promise<void> {
    const count = (bytes: number) =>
      worker === this.worker && this.hear({ type: "loading", bytes });
    try {
      for await (const { name, zip } of downloadPacks(cache, count)) {
        if (worker !== this.worker) return;
        worker.postMessage({ type: "pack", name, zip } satisfies Delivery, [zip]);
        // Sharing a slow line, all would arrive together, and Python would boot only then.
        await this.untilReceived(0.95 * BOOT_BYTES); // a little early, to keep the line full
      }
    } catch (error) {
      if (worker === this.worker) this.crash("error.start", error);
    }
  }

  private untilReceived(bytes: number): Promise<void> {
    return new Promise((resolve) => {
      const stop = this.loading.subscribe((share) => {
        if (share !== null && this.received < bytes) return;
        queueMicrotask(() => stop());
        resolve();
      });
    });
  }

  private hear(report: Report): void {
    if (report.type === "loading") {
      this.received += report.bytes;
      this.loading.value = this.received / START_BYTES;
      this.patience = this.received < START_BYTES ? STALL_SECONDS : BOOT_SECONDS;
    }
    if (report.type === "crashed") this.crash(report.key, report.cause);
    if (report.type === "replies") {
      this.loading.value = null;
      this.patience = SILENT_SECONDS;
      for (const reply of report.replies) this.channel?.hear(reply);
    }
  }

  private deliver(reply: Reply): void {
    const { job, type, body } = reply;
    const listen = this.listeners.get(job);
    if (type === "done" || type === "failed") this.forget(job);
    if (type !== "errand") listen?.(reply);
    else
      this.pool?.send(job, body, (spare, bytes) =>
        this.worker?.postMessage({ type: "helped", job, spare, bytes } satisfies Helped),
      );
  }

  private forget(job: number): boolean {
    this.pool?.release(job);
    return this.listeners.delete(job);
  }
}

/** A worker must share its page's origin, so from another origin it starts through a stub. */
function startableUrl(): string {
  const url = new URL(workerUrl, import.meta.url);
  if (url.origin === self.origin) return url.href;
  const stub = `import ${JSON.stringify(url.href)}`;
  const sandboxed = self.origin === "null";
  return sandboxed
    ? `data:text/javascript,${encodeURIComponent(stub)}`
    : URL.createObjectURL(new Blob([stub], { type: "text/javascript" }));
}

/** All the playgrounds on a page share one, and its spare workers. */
export const sharedEngine = new Engine(new Pool(() => new Engine()));
