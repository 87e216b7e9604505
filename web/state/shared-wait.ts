// Work that several may wait for, such as a download. It ends when the last of them gives up.

export class SharedWait<T> {
  private readonly result: Promise<T>;
  private state: "under way" | "done" | "lost" = "under way";
  private waiting = 0;
  private readonly abort = new AbortController();

  constructor(work: (signal: AbortSignal) => Promise<T>) {
    this.result = work(this.abort.signal);
    this.result.then(
      () => (this.state = "done"),
      () => (this.state = "lost"),
    );
  }

  /** It has failed or been given up, so whoever wants it has to start afresh. */
  get lost(): boolean {
    return this.state === "lost";
  }

  join(signal?: AbortSignal): Promise<T> {
    this.waiting++;
    // A moment later, since the run that replaces a cancelled one may want the same.
    signal?.addEventListener("abort", () => setTimeout(() => this.leave()));
    return this.result;
  }

  private leave(): void {
    if (--this.waiting || this.state !== "under way") return;
    this.state = "lost";
    this.abort.abort();
  }
}
