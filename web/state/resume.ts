// A host page gives an embed the same settings at each load, and those know of no student's file.
import type { Choices } from "../runtime/protocol";
import { usesOwnFile } from "./files";
import type { Store } from "./store";
import { sameChoices } from "./table";

/** Goes back to the settings that used the user's files, and records them until it is stopped. */
export function resumeOwnData(store: Store): () => void {
  type Left = { given: Choices; chosen: Choices } | null;
  const left = store.kept<Left>("settings", null, {
    format: 1,
    minor: true,
    needs: ["given", "chosen"],
  });
  const first = store.kept<Choices | null>("settings.given", null);
  const [before, now] = [left.peek(), store.choices.peek()];
  if (!first.peek()) {
    first.value = before && usesOwnFile(now) ? before.given : now;
    const same = before && sameChoices(before.given, now) && isReturn();
    if (same && !Object.values(before.chosen).some((value) => store.files.lacks(value)))
      store.replaceChoices(before.chosen);
  }
  return store.choices.subscribe((chosen) => {
    left.value = usesOwnFile(chosen) ? { given: first.peek() ?? now, chosen } : null;
  });
}

/** Whoever follows a link wants what it says. A frame cannot tell how its host was reached. */
function isReturn(): boolean {
  const [visit] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return self !== top || visit?.type !== "navigate";
}
