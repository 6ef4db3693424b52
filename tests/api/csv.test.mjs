// The CSV that charts export.

import assert from "node:assert/strict";
import { test } from "node:test";
import { build } from "rolldown";

const { output } = await build({ input: "www/ui/csv.ts", write: false });
const { toCsv } = await import(`data:text/javascript,${encodeURIComponent(output[0].code)}`);

test("text stays text, and numbers stay numbers", () => {
  const rows = [
    ["=1+1", -1.5],
    [" @SUM(A1)", Number.NaN],
    ['say "a,b"\n', 1e-7],
    ["-a;=b", 0],
  ];
  const expected = ["Name,Value", "'=1+1,-1.5", "' @SUM(A1),", '"say ""a,b""\n",1e-7', `"'-a;=b",0`, ""];
  assert.equal(toCsv({ columns: ["Name", "Value"], rows }), expected.join("\r\n"));
});
