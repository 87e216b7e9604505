// Which slot a file belongs in. Its name is the only clue, so the user can always move it.
import { fileName, isBuiltIn } from "../../state/files";
import { intakeOf } from "../../state/intake";
import type { Store } from "../../state/store";
import { namesIn } from "../../state/table";

export const SLOTS = namesIn("data");
export const SPARE = "spare";

/** The first that fits wins: test_ratings.csv is held out, and movie_ratings.csv is not titles. */
const WORDS: [string, RegExp][] = [
  [SPARE, /^(readme|licen[cs]e|links|tags|genome|info)$/],
  ["heldout", /^(test(ing|set)?|held(out)?|holdout|val|valid(ation)?|probe|prueba)$/],
  ["start", /^(start|factors|vectors|embeddings?)$/],
  ["data", /^(train(ing|set)?|base|ratings?|plays|valoraciones|bewertungen|entrenamiento)$/],
  ["items", /^(items?|movies?|films?|titles|books|songs|artists|products|pel[ií]culas|filme)$/],
  ["users", /^(users?|people|customers|usuarios|(be)?nutzer)$/],
];
/** A file that comes alone is new training data, unless it has one of these very names. */
const COMPANION =
  /^(u\w?\.(test|item|user)|(test|held-?out|movies|items|users|factors|start)\.\w+)$/i;

function slotByName(value: string): string | undefined {
  const words = fileName(value)
    .normalize()
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .split(/\P{L}+/u);
  return WORDS.find(([, pattern]) => words.some((word) => pattern.test(word)))?.[0];
}

/** Loads these files or URLs, the largest first. With a slot, the first goes there. */
export function place(store: Store, values: string[], slot?: string, awaited: string[] = []): void {
  const intake = intakeOf(store);
  const { wanted, chosen } = intake;
  const placed: Record<string, string> = {};
  const free = () => values.filter((value) => !Object.values(placed).includes(value));
  const put = (name?: string, value?: string) => {
    if (name && value && name !== SPARE) placed[name] ??= value;
  };
  put(slot, values[0]);
  for (const name of awaited) {
    const namesake = (value: string) => fileName(value) === fileName(wanted[name] ?? "");
    put(name, free().find(namesake));
  }
  const supplied =
    awaited.includes("data") && fileName(placed.data ?? "") === fileName(wanted.data ?? "");
  const ownData = !isBuiltIn(wanted.data ?? "films");
  if (values.length === 1 && !(ownData && COMPANION.test(fileName(values[0] ?? ""))))
    put("data", free()[0]);
  // In the order of their names, u1.base meets u1.test and not u2.test.
  for (const value of free().sort()) put(slotByName(value), value);
  if (!Object.keys(placed).length || free().some((value) => !slotByName(value)))
    put("data", free().find((value) => !slotByName(value)) ?? free()[0]);
  if (!ownData && values.length > 1 && !slot && !placed.data && placed.heldout) {
    // test.csv and movies.csv: the ratings are these, and there is nothing to hold them against.
    placed.data = placed.heldout;
    delete placed.heldout;
  }

  const fresh = placed.data && !supplied;
  // New training data leaves the old data's files and options behind, but not files that wait for it.
  const waiting = SLOTS.filter((name) => wanted[name] !== chosen[name]);
  const kept = Object.entries(wanted).filter(([name]) => !fresh || waiting.includes(name));
  intake.spare.value = [...(fresh ? [] : intake.spare.value), ...free()];
  intake.change(placed, Object.fromEntries(kept));
}

/** Moves a file to another slot. The file that was there takes its place. */
export function move(store: Store, value: string, from: string, to: string): void {
  const intake = intakeOf(store);
  const { wanted, chosen } = intake;
  const there = to === "data" && isBuiltIn(wanted.data ?? "") ? undefined : wanted[to];
  const spare = intake.spare.value.filter((other) => other !== value);
  const left = to === SPARE ? value : from === SPARE ? there : undefined;
  const changes: Record<string, string | null> = {};
  if (from !== SPARE) changes[from] = there ?? null;
  if (to !== SPARE) changes[to] = value;
  intake.spare.value = left ? [...spare, left] : spare;
  if (from === "data" && !there && value !== chosen.data) {
    // It never loaded as training data, so it joins the data that did.
    delete changes.data;
    intake.change(changes, chosen);
    return;
  }
  // Reading options describe the training file.
  const kept = Object.entries(wanted).filter(
    ([name]) => !("data" in changes) || SLOTS.includes(name),
  );
  intake.change(changes, Object.fromEntries(kept));
}

/** Without its training data, the other files and the options have no use. */
export function remove(store: Store, slot: string): void {
  const intake = intakeOf(store);
  if (slot !== "data") intake.change({ [slot]: null });
  else {
    intake.spare.value = [];
    if (intake.wanted.data === intake.chosen.data) intake.change({}, {});
    else intake.dismiss();
  }
}
