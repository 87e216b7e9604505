// The files that settings point to. They stay in this browser.
import { signal } from "@preact/signals-core";
import type { Attachment, Choices, Progress } from "../runtime/protocol";
import { fetchUnlessStalled } from "../runtime/stall";
import { Failure } from "./failure";
import type { OwnFiles } from "./own-files";
import { SharedWait } from "./shared-wait";
import { BUILT_IN_DATA, namesIn } from "./table";

/** Those of mfplay/data/limits.py. A page test holds the two together. */
export const LIMITS = { megabytes: 400, ratings: 6_000_000 };
/** A few small files outlast their use, so that the Back button finds them. */
const IDLE_BYTES = 20e6;
const LOCAL = "local:";
let lastId = 0;
/** The playgrounds on a page share a download for as long as any of them holds it. */
const downloads = new Map<string, WeakRef<SharedWait<Attachment>>>();
const latest = signal<{ url: string; progress: Progress } | null>(null);

export function isLocal(value: string): boolean {
  return value.startsWith(LOCAL);
}

/** Whether any of the data comes from the user's own disk. */
export function usesOwnFile(choices: Choices): boolean {
  return namesIn("data").some((name) => isLocal(choices[name] ?? ""));
}

export function isBuiltIn(value: string): boolean {
  return BUILT_IN_DATA.includes(value.trim().toLowerCase());
}

/** What to call a source setting's value in view. */
export function fileName(value: string): string {
  if (isLocal(value)) return value.replace(/^local:(\d+\/)?/, "");
  return (
    value
      .replace(/[?#].*/, "")
      .split("/")
      .at(-1) || value
  );
}

/** A relative address in full, so that it means the same on another page or in a script. */
export function absolute(address: string): string {
  try {
    return new URL(address, document.baseURI).href;
  } catch {
    return address; // The playground is already saying what is wrong with it.
  }
}

export class Files {
  private readonly opened = new Map<string, SharedWait<Attachment>>();

  constructor(private readonly own: OwnFiles) {}

  /** Returns the value that makes a setting such as `data` use this file. */
  add(file: File): string {
    let value = LOCAL + file.name;
    while (this.own.knows(value)) value = `${LOCAL}${++lastId}/${file.name}`;
    this.own.add(value, file);
    return value;
  }

  /** Whether this names someone's file that is not here, as a shared link does. */
  lacks(value: string): boolean {
    return isLocal(value) && !this.own.has(value);
  }

  /** The file behind each source setting that is not a built-in name. Throws a Failure. */
  async attach(
    choices: Choices,
    signal?: AbortSignal,
    onProgress?: (progress: Progress) => void,
  ): Promise<Record<string, Attachment>> {
    const files = namesIn("data").flatMap((name) => {
      const value = choices[name];
      if (!value || (name === "data" && isBuiltIn(value))) return [];
      return [this.open(value, signal).then((file) => [name, file])];
    });
    const stop = latest.subscribe((news) => {
      if (news && Object.values(choices).includes(news.url)) onProgress?.(news.progress);
    });
    return Object.fromEntries(await Promise.all(files).finally(stop));
  }

  /** Lets go of all the user's own files, here and in storage. */
  forget(): void {
    this.opened.clear();
    this.own.releaseAll();
  }

  /** Lets go of the files that were read, and that none of these values names. */
  keepOnly(values: string[]): void {
    let idle = 0;
    for (const [value, file] of [...this.opened].reverse()) {
      if (values.includes(value) || file.lost) continue;
      const size = this.own.size(value) ?? Infinity;
      if (idle + size <= IDLE_BYTES) idle += size;
      else {
        this.opened.delete(value);
        downloads.delete(value);
        if (isLocal(value)) this.own.release(value);
      }
    }
  }

  private open(value: string, signal?: AbortSignal): Promise<Attachment> {
    const known = [this.opened.get(value), downloads.get(value)?.deref()];
    const file =
      known.find((each) => each && !each.lost) ??
      new SharedWait((ended) => (isLocal(value) ? this.copy(value) : download(value, ended)));
    this.opened.set(value, file);
    if (!isLocal(value)) downloads.set(value, new WeakRef(file));
    return file.join(signal);
  }

  private async copy(value: string): Promise<Attachment> {
    const name = fileName(value);
    if (!this.own.has(value)) throw new Failure({ key: "error.file.absent", args: { name } });
    checkSize(this.own.size(value) ?? 0, name);
    try {
      return { id: ++lastId, name, blob: await this.own.read(value) };
    } catch {
      const key = this.own.has(value) ? "error.file.unreadable" : "error.file.absent";
      throw new Failure({ key, args: { name } });
    }
  }
}

function checkSize(bytes: number, name: string): void {
  const { megabytes } = LIMITS;
  if (bytes > megabytes * 1e6)
    throw new Failure({ key: "error.file.large", args: { name, megabytes } });
}

async function download(url: string, signal: AbortSignal): Promise<Attachment> {
  const name = fileName(url);
  let reader: ReadableStreamDefaultReader<Uint8Array<ArrayBuffer>> | undefined;
  const tell = (share: number) => {
    latest.value = {
      url,
      progress: { doing: { key: "progress.download", args: { name } }, share },
    };
  };
  try {
    tell(0);
    const response = await fetchUnlessStalled(url, { referrerPolicy: "no-referrer", signal });
    if (!response.ok) {
      const args = { url, status: String(response.status), words: BUILT_IN_DATA.join(", ") };
      throw new Failure({ key: /[./]/.test(url) ? "error.file.http" : "error.file.name", args });
    }
    reader = response.body?.getReader();
    const length = Number(response.headers.get("Content-Length"));
    checkSize(length, name);
    // A server need not say how much it will send.
    const pieces: Blob[] = [];
    let size = 0;
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
      size += piece.value.length;
      checkSize(size, name);
      pieces.push(new Blob([piece.value]));
      tell(size <= length ? size / length : 0);
    }
    return { id: ++lastId, name, blob: new Blob(pieces) };
  } catch (error) {
    reader?.cancel().catch(() => {});
    if (error instanceof Failure) throw error;
    const stalled = error instanceof DOMException && error.name === "TimeoutError";
    throw new Failure({
      key: stalled ? "error.file.fetch.stalled" : "error.file.fetch",
      args: { url },
    });
  } finally {
    latest.value = null;
  }
}
