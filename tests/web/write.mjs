// The page's own writer, outside a browser: a JSON line of its arguments gets one of its result.

import { createInterface } from "node:readline";

import { write } from "../../exactdice/web/page/scripts/words.js";

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(write(...JSON.parse(line))));
}
