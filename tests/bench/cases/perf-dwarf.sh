# From a `perf record --call-graph dwarf` recording to `top`, with inlined frames. The program is
# cbindgen, in Rust, built from Debian's sources with -O3 -g; it reads those of Debian's crates.
crates=/usr/share/cargo/registry
program=$work/cbindgen/target/release/cbindgen
if [[ ! -x $program ]]; then
    echo "bench: building cbindgen, which takes some minutes" >&2
    rm -rf "$work/cbindgen" && cp -rL "$crates"/cbindgen-*/ "$work/cbindgen"
    sed -i '/^\[dev-dependencies/,/^$/d' "$work/cbindgen/Cargo.toml"
    rm -f "$work/cbindgen/Cargo.lock"
    (cd "$work/cbindgen" && CARGO_PROFILE_RELEASE_DEBUG=true RUSTFLAGS=--cap-lints=allow \
        cargo build --quiet --release --offline --target-dir target \
        --config 'source.crates-io.replace-with="debian"' --config "source.debian.directory=\"$crates\"")
fi
# One sample for each 20 of the usual size, which is 50,000 and 420 MB.
file=$work/cbindgen-$samples.perf.data
if [[ ! -f $file ]]; then
    # shellcheck disable=SC2016 # the quoted script has its own variables
    (perf record -q -N -e cpu-clock:u -F 4000 -m 1024 --call-graph dwarf --max-size "$((samples * 420 / 1000))K" -o "$file.part" -- \
        bash -c 'while :; do for crate in "$2"/*/src/lib.rs; do "$1" -q "$crate" &>/dev/null; done; done' \
        - "$program" "$crates" || true) >/dev/null 2>"$work/stderr"
    # On reaching the size, perf ends by the signal with which it ends the loop.
    [[ -s $file.part ]] || { echo "bench: perf cannot record" && cat "$work/stderr" && return; } >&2
    mv "$file.part" "$file"
fi
compare "top, $(basename "$file")" "profview top '$file'" \
    "perf report --stdio --children" "perf report --stdio --children -i '$file'"
