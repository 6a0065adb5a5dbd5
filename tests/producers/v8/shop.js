// Work in named and anonymous functions, two of them on one line, with a pause in the middle.
function price(n) {
  let sum = 0;
  for (let i = 0; i < n; i++) sum += Math.sqrt(i);
  return sum;
}

function checkout(depth) {
  return depth ? checkout(depth - 1) + 1 : price(3e5);
}

function runFor(ms, job) {
  for (const end = Date.now() + ms; Date.now() < end; ) job();
}

const jobs = [() => checkout(3), () => price(1e5)];
runFor(80, jobs[0]);
setTimeout(() => runFor(40, jobs[1]), 50);
globalThis.kept = Array.from({ length: 20000 }, (_, i) => ({ i }));
