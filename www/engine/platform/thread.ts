// What the engine needs from a worker, in a browser or in Node.

export interface Thread {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  /** Whether work is under way, so that the process must not exit. */
  setBusy(busy: boolean): void;
  terminate(): void;
}

export interface ThreadListeners {
  onMessage(message: unknown): void;
  onFailure(detail: string): void;
}
