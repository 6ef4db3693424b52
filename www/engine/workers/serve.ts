// The worker's side of remote calls: it calls methods on its services, and on the objects that they return.

import {
  type Call,
  crashed,
  type Failure,
  type Handle,
  type Methods,
  outOfMemory,
  type Reply,
} from "./protocol.ts";

/** Answers calls on `services`. The first call is always `start`, which brings the compiled wasm. */
export function serve(
  services: object,
  initialise: (options: { module: WebAssembly.Module }) => unknown,
): void {
  const start = (module: WebAssembly.Module) => void initialise({ module });
  const objects = new Map<number, object>([[0, { ...services, start }]]);
  const resolve = (value: unknown) => objects.get((value as Handle | undefined)?.remoteObject ?? -1) ?? value;

  function answer({ id, target, method, args }: Call): Reply {
    const object = objects.get(target) as Methods | undefined;
    if (!object) return { id, failure: { message: "This object has been freed." } };
    if (method === "free") objects.delete(target);
    const value = object[method](...args.map(resolve));
    if (!(value instanceof Object && "free" in value)) return { id, value };
    objects.set(id, value);
    return { id, kept: true };
  }

  self.onmessage = ({ data: call }: MessageEvent<Call>) => {
    try {
      const reply = answer(call);
      self.postMessage(reply, { transfer: [...new Set(buffersIn(reply))] });
    } catch (error) {
      self.postMessage({ id: call.id, failure: explain(error as Error) });
    }
  };
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  if (!(value instanceof Object)) return [];
  // The pixels of an ImageData are not among its own values.
  return "data" in value && "colorSpace" in value
    ? buffersIn(value.data)
    : Object.values(value).flatMap(buffersIn);
}

function explain(error: Error & { code?: string }): Failure {
  const { message, code } = error;
  // JavaScript's allocator throws a RangeError, or in Firefox a string.
  if (/allocation failed|(cannot|could not) allocate|out of memory/i.test(String(error))) {
    return { message: outOfMemory, details: { code: "memory" }, fatal: true };
  }
  if (error instanceof WebAssembly.RuntimeError) {
    return { message: crashed(/unreachable/i.test(message) ? "an internal error" : message), fatal: true };
  }
  return { message, details: { ...error }, fatal: code === "memory" };
}
