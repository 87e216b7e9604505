import type { Message } from "../runtime/protocol";

/** An error that the page can explain to the user. */
export class Failure extends Error {
  constructor(readonly reason: Message) {
    super(reason.key);
  }
}

export function reasonOf(error: unknown): Message {
  if (error instanceof Failure) return error.reason;
  return { key: "error.internal", args: { detail: String(error) } };
}
