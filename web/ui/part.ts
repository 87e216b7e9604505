import { SignalWatcher } from "@lit-labs/preact-signals";
import { type CSSResultGroup, css, LitElement } from "lit";
import type { Store } from "../state/store";
import { baseStyles } from "./styles";

/** A panel, dialog or widget. It renders again when a signal that it has read changes. */
export class Part extends SignalWatcher(LitElement) {
  static override styles: CSSResultGroup = [
    baseStyles,
    css`:host { display: block; min-width: 0; }`,
  ];
  declare store: Store;

  /** A render after its removal would subscribe it to the signals again, and for good. */
  protected override shouldUpdate(): boolean {
    return this.isConnected;
  }
}

/** Two copies of the script on one page must not fight over a tag. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
