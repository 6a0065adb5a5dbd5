# V8 and speedscope JSON, and a flight recording of many chunks.
file=$work/v8-$samples.cpuprofile
[[ -f $file ]] || awk -v samples="$samples" 'BEGIN {
    srand(1)
    nodes = int(samples / 10) + 2
    printf "{\"nodes\":[{\"id\":1,\"callFrame\":{\"functionName\":\"(root)\"}}"
    for (id = 2; id <= nodes; id++) {
        name = int(rand() * 5000)
        printf ",{\"id\":%d,\"parent\":%d,\"callFrame\":{\"functionName\":\"f%d\",", id, 1 + (id - 1) * (1 + rand()) / 2.001, name
        printf "\"url\":\"file:///srv/app/m%d.js\",\"lineNumber\":%d,\"columnNumber\":8}}", name / 20, name
    }
    printf "],\"startTime\":0,\"samples\":[1"
    for (i = 1; i < samples; i++) printf ",%d", 1 + rand() * nodes
    printf "],\"timeDeltas\":[0"
    for (i = 1; i < samples; i++) printf ",%d", 900 + rand() * 200
    print "]}"
}' >"$file"
compare "top, $(basename "$file")" "profview top '$file'" "jq empty" "jq empty '$file'"

saved=$work/v8-$samples.speedscope.json
[[ -f $saved ]] || profview convert --to speedscope "$file" -o "$saved"
compare "top, $(basename "$saved")" "profview top '$saved'" "jq empty" "jq empty '$saved'"

file=$work/chunks-$samples.jfr
[[ -f $file ]] || for ((i = 0; i <= samples / 5000; i++)); do zcat "$here/../fixtures/jfr/shop.jfr.gz"; done >"$file"
compare "top, $(basename "$file")" "profview top '$file'" "wc -l" "wc -l '$file'"
