# Two threads against one, the best run of each. By Amdahl's law, that gives the share of the work
# that is serial, or that two cores slow down for each other.
files=("$(pprof_file 1)" "$(folded_file)" "$(perf_text_file)")
if real=$(real_folder); then files+=("$real"/{big.pb.gz,big.folded,big.data,runs}); fi
for file in "${files[@]}"; do
    best=(0 0 0)
    for ((i = 0; i <= runs; i++)); do
        for threads in 1 2; do
            took=$(time_once "profview top --threads $threads '$file'")
            ((best[threads] && best[threads] <= took)) || best[threads]=$took
        done
    done
    awk -v title="top, $(basename "$file")" '{
        printf "%-46s %9.3f s against %.3f s   %.2f times faster, %.0f%% serial\n",
            title, $2 / 1e6, $1 / 1e6, $1 / $2, 100 * (2 * $2 / $1 - 1)
    }' <<<"${best[1]} ${best[2]}"
done
