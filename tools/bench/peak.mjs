// The most 16-bit products a second that wasm can do on this machine: the kernel's instruction, on registers alone.

import binaryen from "binaryen";

const sums = [0, 1, 2, 3, 4, 5];
export const productsPerRound = 8 * sums.length;

/** A module whose `run(rounds)` repeats independent dot products and their additions. */
export function peakModule() {
  // One factor changes every round, so that nothing can be lifted out of the loop.
  const step = (sum) =>
    `(local.set $sum${sum} (i32x4.add (local.get $sum${sum}) (i32x4.dot_i16x8_s (local.get $factor${sum}) (local.get $count))))`;
  const module = binaryen.parseText(`(module (func (export "run") (param $rounds i32) (result i32)
    (local $count v128) ${sums.map((sum) => `(local $sum${sum} v128) (local $factor${sum} v128)`).join(" ")}
    ${sums.map((sum) => `(local.set $factor${sum} (i32x4.splat (i32.add (local.get $rounds) (i32.const ${sum}))))`).join(" ")}
    (loop $again
      (local.set $count (i32x4.splat (local.get $rounds)))
      ${sums.map(step).join(" ")}
      (br_if $again (local.tee $rounds (i32.sub (local.get $rounds) (i32.const 1)))))
    ${sums.slice(1).reduce((total, sum) => `(i32.add ${total} (i32x4.extract_lane 0 (local.get $sum${sum})))`, "(i32x4.extract_lane 0 (local.get $sum0))")}))`);
  return [...module.emitBinary()];
}
