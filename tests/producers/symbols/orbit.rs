// Computes until it is stopped: generics, a trait, closures and iterators.
use std::hint::black_box;

trait Step {
    fn step(&self, value: u64) -> u64;
}

struct Collatz;

impl Step for Collatz {
    fn step(&self, value: u64) -> u64 {
        if value % 2 == 0 { value / 2 } else { value.wrapping_mul(3) + 1 }
    }
}

#[inline(never)]
fn length<S: Step>(rule: &S, start: u64) -> usize {
    std::iter::successors(Some(start), |&value| (value > 1).then(|| rule.step(value))).count()
}

#[inline(never)]
fn longest(limit: u64) -> usize {
    (1..limit).map(|start| length(&Collatz, start)).max().unwrap_or(0)
}

fn main() {
    loop {
        black_box(longest(black_box(10_000)));
    }
}
