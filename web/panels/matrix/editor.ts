// <mf-matrix-editor>: changes the chosen cell, by adding to the `edits` setting.
import { css, html } from "lit";
import { live } from "lit/directives/live.js";
import type { Cell } from "#py/page/views/matrix";
import { reasonOf } from "../../state/failure";
import { isBuiltIn, isLocal } from "../../state/files";
import type { Store } from "../../state/store";
import { fits, readNumber } from "../../state/typed-numbers";
import { type Cursor, EMPTY, HELDOUT } from "../../ui/cells";
import { complaintAt, input } from "../../ui/fields";
import { define, Part } from "../../ui/part";

function editsOf(store: Store): string[] {
  return store.choices.value.edits?.split(",").filter(Boolean) ?? [];
}

function setEdits(store: Store, edits: string[]): void {
  store.choose({ edits: edits.join() || null });
}

/** These stand apart from the editor, because edits that fail leave no cell to choose. */
export function undoButtons(store: Store) {
  const edits = editsOf(store);
  return html`<div class="row small">
    <button ?disabled=${!edits.length} @click=${() => setEdits(store, edits.slice(0, -1))}>${store.t("matrix.undo")}</button>
    <button ?disabled=${!edits.length} @click=${() => setEdits(store, [])}>${store.t("matrix.reset")}</button>
    <span class="muted" role="status">${edits.length ? store.t("matrix.edits", { count: edits.length }) : ""}</span>
  </div>`;
}

export class Editor extends Part {
  static override properties = { cell: {} };
  static override styles = [
    Part.styles,
    css`
      .stack { gap: 8px; }
      .row { gap: 4px; }
      button { padding-inline: 8px; }
      input[type="text"] { width: 96px; }
      label { display: flex; gap: 4px; }
      label input { flex: none; }
      .problem { scroll-margin-bottom: 160px; }
    `,
  ];
  declare cell: Cell;
  declare cursor: Cursor;
  declare onDone: () => void;
  private cameFromPicture = false;
  private queue = Promise.resolve();

  /** An edit stands in the link, with its ids. For someone's own file, that needs their word. */
  private get ownFile(): boolean {
    const { data, heldout = "" } = this.store.choices.value;
    return !isBuiltIn(data || "films") || isLocal(heldout);
  }

  /** The data for which that word was given. */
  private get agreed() {
    return this.store.kept("matrix.agreed", "");
  }

  private get allowed(): boolean {
    return !this.ownFile || this.agreed.value === this.store.dataKey.value;
  }

  private get box(): HTMLInputElement {
    return this.renderRoot.querySelector("#rating") as HTMLInputElement;
  }

  override render() {
    const { store, cell, allowed } = this;
    const { t } = store;
    const agree = (event: Event) => {
      this.agreed.value = input(event).checked ? store.dataKey.value : "";
    };
    const fixed = !allowed || cell.part === EMPTY;
    return html`<div class="stack small">
      <label ?hidden=${!this.ownFile}><input type="checkbox" .checked=${live(allowed)} @change=${agree} />${t("matrix.agree")}</label>
      <div class="row">
        <input id="rating" type="text" inputmode=${(store.run?.data.scale[0] ?? 0) < 0 ? "text" : "decimal"} autocomplete="off"
          aria-label=${t("matrix.new")} placeholder=${t("matrix.new")} ?disabled=${!allowed} @keydown=${this.boxKey} />
        <button ?disabled=${!allowed} @click=${this.set}>${t(this.doubted === undefined ? "matrix.set" : "matrix.set.anyway")}</button>
        <button ?disabled=${fixed} @click=${() => this.edit("swap")}>${t(cell.part === HELDOUT ? "matrix.train" : "matrix.hold")}</button>
        <button ?disabled=${fixed} @click=${() => this.edit("clear")}>${t("matrix.clear")}</button>
      </div>
      ${complaintAt(store, "rating")}
    </div>`;
  }

  /** A key that was pressed on the picture. */
  shortcut(event: KeyboardEvent): void {
    const { key } = event;
    if (!this.allowed) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z") return;
      setEdits(this.store, editsOf(this.store).slice(0, -1));
    } else if (key === "Delete" || key === "Backspace") this.edit("clear");
    else if (key.toLowerCase() === "h") this.edit("swap");
    else if (/^(\d|Enter)$/.test(key)) {
      this.cameFromPicture = true;
      this.box.value = key === "Enter" ? "" : key;
      this.box.focus();
    } else return;
    event.preventDefault();
  }

  private boxKey(event: KeyboardEvent): void {
    if (event.key === "Enter") this.set();
    if (event.key === "Escape") this.leave();
  }

  private leave(): void {
    this.box.value = "";
    if (this.store.complaint.peek()?.at === "rating") this.store.complaint.value = null;
    if (this.cameFromPicture) this.onDone();
    this.cameFromPicture = false;
  }

  private set(): void {
    const { store, scale } = this;
    const rating = readNumber(this.box.value, store.locale, scale);
    if (typeof rating !== "number") store.complain({ ...rating, at: "rating" });
    else if (!fits(rating, scale) && rating !== this.doubted) {
      store.complain({ key: "matrix.off-scale", args: { rating, ...scale }, at: "rating" });
    } else {
      this.edit(rating);
      this.leave();
    }
    // The status line lies over the foot of the screen, and could hide what is said here.
    void this.updateComplete.then(() =>
      this.renderRoot.querySelector(".problem")?.scrollIntoView({ block: "nearest" }),
    );
  }

  /** Counts have no scale. */
  private get scale(): { low?: number; high?: number } {
    const { run } = this.store;
    if (run?.data.kind !== "ratings") return {};
    const [low, high] = run.data.scale;
    const { "rating-min": min, "rating-max": max } = run.settings;
    return { low: Number(min ?? low), high: Number(max ?? high) };
  }

  /** A rating off the scale may be a slip of the finger, so it has to be set twice. */
  private get doubted() {
    const complaint = this.store.complaint.value;
    return complaint?.key === "matrix.off-scale" ? complaint.args?.rating : undefined;
  }

  private edit(change: number | "clear" | "swap"): void {
    const { store, cursor } = this;
    store.select(cursor);
    // `cell` may still be the one before a quick hand's last arrow key.
    const apply = async () => {
      const { user, item, part } = await store.ask("matrix.cell", cursor);
      if (typeof change === "string" && part === EMPTY) return;
      const move = part === HELDOUT ? "train" : "heldout";
      const edit = [user.id, item.id, change === "swap" ? move : change];
      setEdits(store, [...editsOf(store), edit.map(encodeURIComponent).join(":")]);
    };
    this.queue = this.queue.then(apply).catch((error) => store.complain(reasonOf(error)));
  }
}

define("mf-matrix-editor", Editor);
