// Parses a file of 50 KB over and over. See tests/bench/trial/programs.py.
"use strict";
const acorn = require("./acorn.js");
const { readFileSync } = require("fs");
const source = readFileSync("input.js", "utf8");

// Of this thread alone, as the profiler samples neither the compiler's threads nor the collector's.
function cpuSeconds() {
  process.cpuUsage(); // brings the kernel's count up to date
  return parseInt(readFileSync("/proc/thread-self/schedstat", "utf8")) / 1e9;
}

const times = [];
for (const rate of process.env.TRIAL_RATES.split(" ")) {
  acorn.trial.rate[Number(process.env.TRIAL_KIND)] = Number(rate);
  const start = cpuSeconds();
  acorn.parse(source, { ecmaVersion: 2020, locations: true });
  times.push(cpuSeconds() - start);
}
console.log(times.join(" "));
