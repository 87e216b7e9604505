import { html, nothing } from "lit";
import type { Store } from "../../state/store";
import { iconButton } from "../../ui/icons";

/** Pages through a long vector, `count` numbers at a time. */
export function pager(
  { t }: Store,
  first: number,
  count: number,
  size: number,
  turn: (first: number) => void,
) {
  if (size <= count) return nothing;
  return html`<div class="row small muted">
    ${iconButton("back", t("vectors.factors.back"), () => turn(first - count), first === 0)}
    ${iconButton("forward", t("vectors.factors.forward"), () => turn(first + count), first + count >= size)}
    ${t("step.page", { from: first + 1, to: Math.min(size, first + count), count: size })}
  </div>`;
}
