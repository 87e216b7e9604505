// Writes dist/: the whole static site.
import { build } from "vite";
import { buildRuntime } from "./runtime.js";

export async function buildSite() {
  await buildRuntime();
  await build();
}
