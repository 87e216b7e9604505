// What the set-up and build scripts share.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const windows = process.platform === "win32";
export const python = windows ? ".venv\\Scripts\\python.exe" : ".venv/bin/python";

/**
 * Runs a command, and stops the script if it fails.
 * @param {string} command
 * @param {string[]} args
 */
export function run(command, ...args) {
  const shell = windows && command.startsWith("np");
  const { status, error } = spawnSync(command, args, { stdio: "inherit", shell });
  if (status === 0) return;
  console.error(`Failed: ${[command, ...args].join(" ")}${error ? `\n${error.message}` : ""}`);
  process.exit(status ?? 1);
}

/**
 * A digest of some files, and of everything in some folders.
 * @param {string[]} paths
 */
export function digest(...paths) {
  const hash = createHash("sha256");
  for (const path of paths) {
    if (statSync(path).isFile()) hash.update(readFileSync(path));
    else {
      const names = readdirSync(path).filter((name) => name !== "__pycache__");
      for (const name of names.sort()) hash.update(name + digest(join(path, name)));
    }
  }
  return hash.digest("hex").slice(0, 16);
}

/**
 * Does the work unless the stamp file says that it was done for these same inputs.
 * @param {string} stamp
 * @param {string[]} inputs
 * @param {() => unknown} work
 */
export async function whenChanged(stamp, inputs, work) {
  const now = digest(...inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === now) return;
  await work();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, now);
}
