// The page's side of remote calls to a worker, whose objects appear here as proxies with asynchronous methods.

import { startThread } from "#platform";
import type { Thread } from "../platform/thread.ts";
import { type Call, crashed, type Handle, type Methods, type Reply } from "./protocol.ts";

interface Freeable {
  free(): void;
}

/** Objects with a `free` method stay in the worker; everything else is sent. */
type Sent<Value> = Value extends Freeable ? Remote<Value> : Value;

/** An object in a worker. It is freed when this proxy is collected, or sooner by `free()`. */
export type Remote<Local> = {
  [Name in keyof Local & string]: Local[Name] extends (...args: infer Args) => infer Result
    ? (...args: { [Index in keyof Args]: Sent<Args[Index]> }) => Promise<Sent<Result>>
    : never;
};

const closed = "This photo or model has been closed, which ends its work. Open it again to use it.";

const handles = new WeakMap<object, Handle>();
const movable = new WeakSet<object>();

/** Marks an argument to be transferred instead of copied. It is empty afterwards. */
export function moved<View extends ArrayBufferView>(view: View): View {
  movable.add(view);
  return view;
}

/** An object all of whose methods are passed to `call`. */
function proxyFor(call: (method: string, args: unknown[]) => Promise<unknown>): object {
  // With a `then`, it would be taken for a promise.
  const isMethod = (name: string | symbol): name is string => typeof name === "string" && name !== "then";
  return new Proxy(
    {},
    { get: (_, name) => (isMethod(name) ? (...args: unknown[]) => call(name, args) : undefined) },
  );
}

/**
 * Stands for the remote object that `open` gives. Each call waits for `open` only after its arguments have been
 * evaluated, so a copy that is made among them is made at once.
 */
export function deferred<Opened extends object>(open: () => Promise<Opened>): Opened {
  return proxyFor(async (method, args) => ((await open()) as Methods)[method](...args)) as Opened;
}

export class Connection<Services> {
  readonly services = this.#proxy(0) as Remote<Services>;
  readonly #thread: Thread;
  readonly #waiting = new Map<number, { resolve(value: unknown): void; reject(reason: unknown): void }>();
  readonly #collected = new FinalizationRegistry<number>((target) =>
    this.#call(target, "free", []).catch(() => {}),
  );
  #calls = 0;
  #ended?: Error;

  /** Starts a worker on the text of its script. Calls may follow at once. */
  constructor(script: string, module: WebAssembly.Module) {
    this.#thread = startThread(script, {
      onMessage: (reply) => this.#receive(reply as Reply),
      onFailure: (detail) => this.end(new Error(crashed(detail))),
    });
    this.#call(0, "start", [module]).catch((error) => this.end(error));
  }

  get ended(): boolean {
    return this.#ended !== undefined;
  }

  /** Stops the worker and gives its memory back. Calls under way, and later ones, reject with `reason`. */
  end(reason: Error = new DOMException(closed, "AbortError")): void {
    if (this.#ended) return;
    this.#ended = reason;
    this.#thread.terminate();
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #proxy(target: number): object {
    const proxy = proxyFor((method, args) => this.#call(target, method, args));
    handles.set(proxy, { remoteObject: target });
    return proxy;
  }

  #call(target: number, method: string, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = ++this.#calls;
      const sent = args.map((value) => handles.get(value as object) ?? value);
      const views = args.flat().filter((value) => movable.has(value as object)) as ArrayBufferView[];
      const buffers = views.map((view) => view.buffer as ArrayBuffer);
      this.#thread.post({ id, target, method, args: sent } satisfies Call, buffers);
      this.#waiting.set(id, { resolve, reject });
      this.#thread.setBusy(true);
    });
  }

  #receive(reply: Reply): void {
    const caller = this.#waiting.get(reply.id);
    if (!caller) return;
    this.#waiting.delete(reply.id);
    this.#thread.setBusy(this.#waiting.size > 0);
    if ("failure" in reply) {
      const error = Object.assign(new Error(reply.failure.message), reply.failure.details);
      if (reply.failure.fatal) this.end(error);
      caller.reject(error);
    } else if ("kept" in reply) {
      const proxy = this.#proxy(reply.id);
      this.#collected.register(proxy, reply.id);
      caller.resolve(proxy);
    } else {
      caller.resolve(reply.value);
    }
  }
}
