import type { Signal } from "@preact/signals-core";
import type { Choices, Epoch } from "../runtime/protocol";
import type { Store } from "./store";

/** A run that the user has kept for comparison. A saved experiment holds these too. */
export interface Pin {
  choices: Choices;
  curve: readonly Epoch[];
}

export function pinsOf(store: Store): Signal<readonly Pin[]> {
  return store.kept<readonly Pin[]>("pins", []);
}
