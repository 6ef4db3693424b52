/** The map of where the selected photo's noise is, made only while that view is asked for. */
import type { Estimate, NoiseMap, Photo } from "../../engine/index.ts";
import type { Host } from "../../ui/view/host.ts";
import { Task, type Work } from "../../ui/view/task.ts";
import type { Entry } from "./entry.ts";
import type { Queue } from "./queue.ts";

/** The share of the map that is done, and the map itself once all of it is. */
export type Mapping = { fraction: number; map?: NoiseMap };

type Inputs = { photo: Photo; entry: Entry; noise: Estimate };

export function noiseMapTask(host: Host, queue: Queue, isWanted: () => boolean): Task<Mapping> {
  const inputs = () => ({ photo: queue.photo, entry: queue.selected, noise: queue.selected?.noise });
  async function compute({ photo, entry, noise }: Inputs, { signal, report }: Work<Mapping>) {
    const onProgress = (fraction: number) => report({ fraction });
    onProgress(0);
    const map = await photo.noiseMap({ ...entry.noiseOptions(noise), signal, onProgress }).catch((error) => {
      // A photo that was closed on purpose is no failure.
      if (photo === queue.photo) throw error;
      return undefined;
    });
    return { fraction: 1, map };
  }
  const task: Task<Mapping> = new Task(host, { inputs, compute, isWanted, retry: () => task.resume() });
  return task;
}
