# From a `perf record -g` recording to `top`, with every caller, name and inlined frame, beside the
# flat report of perf. The program is Go, building its own library and compiler for some minutes: at
# the usual size, about a million samples and 200 MB. BENCH_PERF_DATA names another recording.
file=${BENCH_PERF_DATA:-$work/go-build-$samples.perf.data}
if [[ ! -f $file ]]; then
    echo "bench: recording a build of Go, which takes some minutes" >&2
    packages=(std cmd/compile cmd/go)
    ((samples >= 100000)) || packages=(fmt)
    (cd "$work" && CGO_ENABLED=0 GOCACHE=$PWD/go-cache GOFLAGS='' \
        perf record -q -N -g -e cpu-clock -F "$((samples * 6 / 1000 + 1))" -o recording.part -- \
        go build -a "${packages[@]}") >/dev/null 2>"$work/stderr" ||
        { echo "bench: perf cannot record a build" && cat "$work/stderr" && return; } >&2
    rm -rf "$work/go-cache"
    mv "$work/recording.part" "$file"
fi
compare "top, $(basename "$file")" "profview top '$file'" \
    "perf report, flat" "perf report --stdio --no-children -g none --sort sym -i '$file'"
