import type { Store } from "../state/store";

/** An item has a title. A user has only an id, which needs the word "user". */
export function nameOf({ t }: Store, side: "user" | "item", label: string): string {
  return side === "user" ? t("user.named", { name: label }) : label;
}

/** In at most `most` letters. The year and any second title go first. */
export function fitTitle(title: string, most: number): string {
  return title.length > most ? shortTitle(title, most) : title;
}

/** Without its year and second title, which a tooltip gives. */
export function shortTitle(title: string, most = 26): string {
  const bare = title.replace(/(?<=.) \(.*\)$/, "");
  // The end of a long title is what tells one film of a series from the next.
  const subtitle = bare.length > most ? bare.split(/: | - /).at(-1) : undefined;
  const text = subtitle && subtitle.length > 9 ? subtitle : bare;
  return text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text;
}
