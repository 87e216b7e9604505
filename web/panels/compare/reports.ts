import type { ReactiveController } from "lit";
import type { Result } from "#py/page/views/compare";
import type { Message } from "../../runtime/protocol";
import { reasonOf } from "../../state/failure";
import { type Pin, pinsOf } from "../../state/pins";
import type { Part } from "../../ui/part";
import { marked, otherTest } from "./rows";

/** A hand that is dragging a slider seldom rests this long. A quicker report waits less. */
const SETTLE_MS = 250;

/**
 * Fetches the report of the run on screen, and then of any pin that lacks one. Ranking every item
 * for every user is slow, so it works only while the sliders rest and nothing trains.
 */
export class Reports implements ReactiveController {
  private latest?: { subject: string; dataKey: string; result?: Result; problem?: Message };
  private dataKey = "";
  private lastMs = 0;
  private pending?: { wanted: string | Pin; abort: AbortController };

  constructor(private readonly host: Part) {
    host.addController(this);
  }

  /** The last report on this data. It is of the run on screen if `fresh`. */
  get current(): { result?: Result; problem?: Message; fresh: boolean } {
    const known = this.latest?.dataKey === this.host.store.dataKey.value ? this.latest : undefined;
    return { ...known, fresh: known?.subject === this.subject };
  }

  private get subject(): string {
    const { run, player } = this.host.store;
    return `${run?.number}:${player.epoch.value}`;
  }

  hostUpdate(): void {
    const [pins, { dataKey }] = [pinsOf(this.host.store), this.host.store];
    if (pins.value.some((pin) => pin.mark === undefined)) pins.value = marked(pins.value);
    if (this.dataKey !== dataKey.value) {
      // A fault may have been the old worker's, so those pins get another try.
      this.dataKey = dataKey.value;
      pins.value = pins.value.map((pin) => ({ ...pin, problem: undefined }));
    }
    const wanted = this.wanted();
    if (wanted === this.pending?.wanted) return;
    this.hostDisconnected();
    if (!wanted) return;
    const abort = new AbortController();
    this.pending = { wanted, abort };
    const wait = Math.min(this.lastMs, SETTLE_MS);
    setTimeout(() => abort.signal.aborted || this.fetch(wanted, abort.signal), wait);
  }

  hostDisconnected(): void {
    this.pending?.abort.abort();
    this.pending = undefined;
  }

  private wanted(): string | Pin | undefined {
    const { store } = this.host;
    const { run, training } = store;
    if (!run || training.busy.value || !training.outcome.value) return undefined;
    if (!this.current.fresh) return this.subject;
    return pinsOf(store).value.find(
      (pin) => !pin.result && !pin.problem && !otherTest(pin, run.choices).length,
    );
  }

  private async fetch(wanted: string | Pin, signal: AbortSignal): Promise<void> {
    const { store } = this.host;
    const [dataKey, pins, since] = [store.dataKey.peek(), pinsOf(store), performance.now()];
    const asked =
      typeof wanted === "string"
        ? store.ask("compare.current", {}, { signal })
        : store.ask("compare.pinned", { choices: wanted.choices }, { signal });
    const news = await asked.then(
      (result) => ({ result, settings: result.settings }),
      (error) => ({ problem: reasonOf(error) }),
    );
    this.lastMs = performance.now() - since;
    if (typeof wanted === "string") this.latest = { subject: wanted, dataKey, ...news };
    else pins.value = pins.peek().map((pin) => (pin === wanted ? { ...pin, ...news } : pin));
    this.host.requestUpdate();
  }
}
