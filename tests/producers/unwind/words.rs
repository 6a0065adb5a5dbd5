use std::collections::BTreeMap;

fn main() {
    unsafe { std::arch::asm!("int3") };
    let mut counts = BTreeMap::new();
    for word in "pear fig plum fig".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0) += 1;
    }
    let text = format!("{:?}", counts);
    unsafe { std::arch::asm!("int3") };
    println!("{}", text);
}
