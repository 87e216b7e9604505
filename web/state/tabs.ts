// The panels, grouped by the student's question.

/** In the order of the tabs. */
export const GROUPS = ["train", "data", "inside", "recommend", "evaluate", "code"] as const;
export type Group = (typeof GROUPS)[number];

/**
 * A new panel takes a line here, a folder in web/panels, a word in `PANELS` of the settings table,
 * and the texts `panel.NAME` and `hint.panel.NAME`.
 */
const GROUP_OF: Record<string, Group> = {
  error: "train",
  map: "train",
  data: "data",
  items: "data",
  vectors: "inside",
  matrix: "inside",
  step: "inside",
  blackboard: "inside",
  recommend: "recommend",
  compare: "evaluate",
  tune: "evaluate",
  measures: "evaluate",
  code: "code",
  check: "code",
  own: "code",
};

/** A value of the `tab` setting. Unset, it is the curves and the map side by side. */
export type Tab = string | null;

export function groupOf(tab: Tab): Group {
  return GROUP_OF[tab ?? ""] ?? "train";
}

export function tabsOf(group: Group): Tab[] {
  const panels = Object.keys(GROUP_OF).filter((name) => GROUP_OF[name] === group);
  return group === "train" ? [null, ...panels] : panels;
}

export function panelsOf(tab: Tab): string[] {
  // Whoever gives stars appears on the map, and so does the table's selection.
  if (tab === "recommend" || tab === "items") return [tab, "map"];
  if (tab === "own") return [tab, "error", "map"];
  return tab ? [tab] : ["error", "map"];
}
