// The messages between the page and a worker.

/** Stands for an object that lives in the worker. Number 0 is the worker's services. */
export interface Handle {
  remoteObject: number;
}

export type Methods = Record<string, (...args: unknown[]) => unknown>;

export interface Call {
  id: number;
  target: number;
  method: string;
  args: unknown[];
}

export interface Failure {
  message: string;
  /** The error's own properties, such as its `code`. */
  details?: object;
  /** Whether the worker is unusable from now on. */
  fatal?: boolean;
}

/** What a call gave. An object that is `kept` in the worker takes the number of the call. */
export type Reply = { id: number } & ({ value: unknown } | { kept: true } | { failure: Failure });

export const outOfMemory =
  "There is not enough memory for this picture. Close other tabs or programs, or use a smaller picture.";

export const crashed = (detail: string): string =>
  `A background worker crashed (${detail}). Try again: a new one will take its place.`;
