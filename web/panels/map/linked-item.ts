// Keeps the selected item and the `map-item` setting the same. Whichever has changed leads.
import type { ReactiveController } from "lit";
import type { Entry } from "../../runtime/protocol";
import { usesOwnFile } from "../../state/files";
import type { Part } from "../../ui/part";
import { View } from "../../ui/view";

/** When the two last agreed. Positions, unlike ids, hold for one `dataKey` only. */
interface Agreed {
  id?: string;
  item: number | null;
  dataKey?: string;
}

export class LinkedItem implements ReactiveController {
  private readonly found;

  /** `named` gives the item at a position, once the panel knows it. */
  constructor(
    private readonly host: Part,
    private readonly named: (item: number) => Entry | undefined,
  ) {
    const question = () => (this.id ? { id: this.id } : null);
    this.found = new View(host, "map.find", question, "split");
    host.addController(this);
  }

  private get id(): string | undefined {
    return this.host.store.choices.value["map-item"] || undefined;
  }

  /** Whether the setting names an item that the data lacks. */
  get unknown(): boolean {
    const found = this.found.value;
    return !!found && found.id === this.id && found.index === null;
  }

  hostUpdated(): void {
    const { id, host } = this;
    const { store } = host;
    const agreed = store.kept<Agreed>("map.item", { item: null });
    const [before, dataKey, found] = [agreed.peek(), store.dataKey.peek(), this.found.value];
    const { item } = store.selection.peek();
    if (id !== before.id || (id && dataKey !== before.dataKey)) {
      if (id && found?.id !== id) return;
      agreed.value = { id, item: id ? (found?.index ?? null) : null, dataKey };
      store.select({ item: agreed.peek().item });
    } else if (item !== before.item) {
      const entry = item === null ? undefined : this.named(item);
      if (item !== null && !entry) return;
      // The address outlasts the visit, so nothing from a private file's rows goes in unasked.
      const chosen = usesOwnFile(store.choices.peek()) ? undefined : entry?.id;
      agreed.value = { id: chosen, item, dataKey };
      if (chosen !== id) store.choose({ "map-item": chosen ?? null });
    }
  }
}
