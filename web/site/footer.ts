// The page around the playground follows its language and its settings.
import { effect } from "@preact/signals-core";
import { toHash } from "../state/link";
import type { Store } from "../state/store";

export function fillFooter(store: Store): void {
  effect(() => {
    document.documentElement.lang = store.locale.lang;
    for (const element of document.querySelectorAll<HTMLElement>("[data-text]"))
      element.textContent = store.t(element.dataset.text as string);
  });
  const newTab = document.querySelector("#new-tab") as HTMLAnchorElement;
  store.choices.subscribe((choices) => {
    newTab.href = toHash(choices);
  });
}
