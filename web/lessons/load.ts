// From the `lesson` setting to a lesson: a built-in name, a teacher's URL, or a local file.
import { fetchUnlessStalled } from "../runtime/stall";
import { Failure } from "../state/failure";
import { fileName, isLocal } from "../state/files";
import { OF_THE_DATA, TUNED } from "../state/resets";
import type { Store } from "../state/store";
import { unset } from "../state/table";
import { HOMEWORKS, LESSONS, lessonTexts } from "./catalog";
import { type Lesson, MOST_BYTES, namesFiles, parseLesson } from "./format";
import { localLesson, tooLarge } from "./local";

/** The homeworks are in the Python package, so that `mfplay grade` has them too. */
const builtIn = import.meta.glob<string>(
  ["./built-in/*.json", "../../py/mfplay/teaching/built-in/*.json"],
  {
    query: "?raw",
    import: "default",
    eager: true,
  },
);

export async function loadLesson(store: Store, name: string): Promise<Lesson> {
  const folder = HOMEWORKS.includes(name) ? "../../py/mfplay/teaching" : ".";
  const source = builtIn[`${folder}/built-in/${name}.json`];
  if (source) {
    const texts = await lessonTexts(store.locale.lang).catch(() => {
      throw new Failure({ key: "error.part" });
    });
    return parseLesson(source, (key) => texts[`${name}.${key}`]);
  }
  if (isLocal(name)) {
    const file = localLesson(store).peek();
    if (file.name === name) return teachersLesson(file.text);
    throw new Failure({ key: "lesson.error.absent", args: { name: fileName(name).slice(0, 80) } });
  }
  if (!/[./]/.test(name)) {
    const args = { name: name.slice(0, 40), words: [...LESSONS, ...HOMEWORKS].join(", ") };
    throw new Failure({ key: "lesson.error.name", args });
  }
  return teachersLesson(await download(name), name);
}

export function teachersLesson(source: string, address = ""): Lesson {
  const lesson = parseLesson(source);
  // A lesson's data files lie beside it, wherever the playground is.
  for (const setting of namesFiles(lesson)) {
    const file = String(lesson.settings[setting]);
    try {
      lesson.settings[setting] = new URL(file, new URL(address, document.baseURI)).href;
    } catch {
      // The shell reports an address that it cannot fetch.
    }
  }
  if (namesFiles(lesson).includes("data")) partWithOwnData(lesson);
  return lesson;
}

/** Where a lesson turns to built-in data, what describes its own data must stay behind. */
function partWithOwnData({ steps, figures }: Lesson): void {
  const describing = OF_THE_DATA.filter((name) => !TUNED.includes(name));
  const parts = steps.flatMap((step) => [step, step.try, ...(step.buttons ?? [])]);
  const changes = [
    ...parts.map((part) => part?.settings),
    ...steps.map((step) => step.try?.solution),
    ...Object.values(figures).map((figure) => figure.with),
  ];
  for (const each of changes) {
    if (each?.data) Object.assign(each, { ...unset(describing), ...each });
  }
}

async function download(url: string): Promise<string> {
  try {
    const response = await fetchUnlessStalled(url, {
      referrerPolicy: "no-referrer",
      cache: "no-cache",
    });
    const args = { url, status: String(response.status) };
    if (!response.ok) throw new Failure({ key: "lesson.error.http", args });
    const [reader, parts] = [response.body?.getReader(), [] as BlobPart[]];
    for (let size = 0, part = await reader?.read(); part?.value; part = await reader?.read()) {
      size += part.value.length;
      if (size > MOST_BYTES) {
        void reader?.cancel();
        throw tooLarge();
      }
      parts.push(part.value);
    }
    return await new Blob(parts).text();
  } catch (error) {
    throw error instanceof Failure
      ? error
      : new Failure({ key: "error.file.fetch", args: { url } });
  }
}
