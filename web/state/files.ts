// The files that settings point to. They stay in this browser.
import type { Attachment, Choices } from "../runtime/protocol";
import { Failure } from "./failure";
import { BUILT_IN_DATA, namesIn } from "./table";

const LOCAL = "local:";
const MOST_BYTES = 500e6;
let lastId = 0;
const downloads = new Map<string, Promise<Attachment>>();

export function isLocal(value: string): boolean {
  return value.startsWith(LOCAL);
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

export class Files {
  private readonly local = new Map<string, Attachment>();

  /** Returns the value that makes a setting such as `data` use this file. */
  add(file: File): string {
    const id = ++lastId;
    const value = LOCAL + (this.local.has(LOCAL + file.name) ? `${id}/` : "") + file.name;
    this.local.set(value, { id, name: file.name, blob: file });
    return value;
  }

  /** The file behind each source setting that is not a built-in name. Throws a Failure. */
  async attach(choices: Choices): Promise<Record<string, Attachment>> {
    const files = namesIn("data").flatMap((name) => {
      const value = choices[name];
      const builtIn = name === "data" && BUILT_IN_DATA.includes(value?.trim().toLowerCase() ?? "");
      return value && !builtIn ? [this.find(value).then((file) => [name, file])] : [];
    });
    return Object.fromEntries(await Promise.all(files));
  }

  private async find(value: string): Promise<Attachment> {
    const file = isLocal(value) ? this.local.get(value) : await downloadOnce(value);
    if (!file) throw new Failure({ key: "error.file.absent", args: { name: fileName(value) } });
    if (file.blob.size > MOST_BYTES) throw tooLarge(file.name);
    return file;
  }
}

function tooLarge(name: string): Failure {
  return new Failure({ key: "error.file.large", args: { name, megabytes: MOST_BYTES / 1e6 } });
}

function downloadOnce(url: string): Promise<Attachment> {
  const pending = downloads.get(url) ?? download(url);
  downloads.set(url, pending);
  pending.catch(() => downloads.delete(url));
  return pending;
}

async function download(url: string): Promise<Attachment> {
  const name = fileName(url);
  try {
    const response = await fetch(url, { referrerPolicy: "no-referrer" });
    if (!response.ok) {
      const args = { url, status: String(response.status), words: BUILT_IN_DATA.join(", ") };
      throw new Failure({ key: /[./]/.test(url) ? "error.file.http" : "error.file.name", args });
    }
    if (Number(response.headers.get("Content-Length")) > MOST_BYTES) {
      void response.body?.cancel();
      throw tooLarge(name);
    }
    return { id: ++lastId, name, blob: await response.blob() };
  } catch (error) {
    throw error instanceof Failure
      ? error
      : new Failure({ key: "error.file.fetch", args: { url } });
  }
}
