# Trace events: 500 MB at the default size, from eight threads that write each span when it ends.
file=$work/trace-$samples.json
[[ -f $file ]] || awk -v bytes="$((samples * 500))" 'BEGIN {
    srand(1)
    print "{\"traceEvents\":["
    while (written < bytes) {
        t = int(rand() * 8)
        now[t] += 0.1 + rand() * 20
        d = depth[t] + 0
        if (d == 0 || rand() > 0.3 + d / 40) {
            start[t, d + 1] = now[t]
            name[t, d + 1] = (name[t, d] * 31 + (rand() < 0.8 ? 1 : 2 + int(rand() * 3))) % 5003
            depth[t]++
            continue
        }
        event = sprintf("{\"pid\":4242,\"tid\":%d,\"ts\":%.3f,\"ph\":\"X\",\"cat\":\"fee\",\"dur\":%.3f,\"name\":\"f%d (/srv/app/m%d.py:%d)\",\"args\":{\"request\":%d}},",
            4242 + t, 1e9 + start[t, d], now[t] - start[t, d], name[t, d], name[t, d] / 20, 1 + name[t, d] % 20 * 9, events++)
        print event
        written += length(event) + 1
        depth[t]--
    }
    print "{\"pid\":4242,\"ph\":\"M\",\"name\":\"process_name\",\"args\":{\"name\":\"app\"}}]}"
}' >"$file"
compare "top, $(basename "$file")" "profview top '$file'" "jq empty" "jq empty '$file'"
