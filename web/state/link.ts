// Settings as they stand after the # of a link.
import type { Choices } from "../runtime/protocol";

export function fromHash(hash: string): Choices {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

export function toHash(choices: Choices): string {
  const query = new URLSearchParams(choices).toString();
  // These are safe in a hash, and keep lists and URLs readable.
  return query && `#${query.replace(/%2C|%2F|%3A/g, decodeURIComponent)}`;
}
