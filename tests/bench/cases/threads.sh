# Two threads against one, the best run of each. By Amdahl's law, that gives the share of the work
# that is serial, or that two cores slow down for each other. Two separate runs at once show what
# the second alone leaves to gain.
files=("$(pprof_file 1)" "$(folded_file)" "$(perf_text_file)")
if real=$(real_folder); then files+=("$real"/{big.pb.gz,big.folded,big.data,runs}); fi
for file in "${files[@]}"; do
    best=(0 0 0 0)
    alone="profview top --threads 1 '$file'"
    commands=('' "$alone" "profview top --threads 2 '$file'" "sh -c \"$alone & $alone; wait\"")
    for ((i = 0; i < runs; i++)); do
        for kind in 1 2 3; do
            took=$(time_once "${commands[kind]}")
            ((best[kind] && best[kind] <= took)) || best[kind]=$took
        done
    done
    awk -v title="top, $(basename "$file")" '{
        printf "%-36s %7.3f s against %.3f s   %.2f times faster, two processes %.2f; %.0f%% serial\n",
            title, $2 / 1e6, $1 / 1e6, $1 / $2, 2 * $1 / $3, 100 * (2 * $2 / $1 - 1)
    }' <<<"${best[1]} ${best[2]} ${best[3]}"
done
