#include "formats/foreign_kinds.h"

#define DRAWN "open the profile that it was drawn from"
#define PERF "record with: perf record -g -- PROGRAM"
#define CALLS_ONLY "it holds calls but no stacks; " PERF
#define PERF_DATA                                                                                  \
    "open the perf.data that it came from, or run: perf script -i perf.data | profview -"
#define RECORD_HEAP "record with: LD_PRELOAD=libtcmalloc.so.4 HEAPPROFILE=app PROGRAM"
#define ASYNC "record with: asprof -d 60 -f app.jfr PID"
#define JFR "record with: jcmd PID JFR.start settings=profile duration=60s filename=app.jfr"
#define PY_SPY "record with: py-spy record -f raw -o out.folded -- python PROGRAM"
#define STACKPROF "run: stackprof --json DUMP | profview -"
#define INSTRUMENTS                                                                                \
    "run: xctrace export --input APP.trace --xpath '//table[@schema=\"time-profile\"]' | "         \
    "inferno-collapse-xctrace | profview -"
#define V8_LOG "run: node --prof-process --preprocess FILE | profview -"
#define NODE "record with: node --cpu-prof PROGRAM"
#define GHC                                                                                        \
    "record with: PROGRAM +RTS -p -l-au, then run: hs-speedscope PROGRAM.eventlog, and open the "  \
    "JSON that it writes"

const struct foreign_kind foreign_lookalikes[] = {
    {"the output of perf stat",
     "^ *Performance counter stats for |"
     "^# +time +counts +unit +events|"
     "^[\\d.,; ]+(msec)?[,;](task-clock|cycles|instructions)\\S*[,;]\\d",
     "it holds totals but no stacks; record with: perf record -g -- PROGRAM"},
    {"the output of bcc's memleak",
     "Top \\d+ stacks with outstanding allocations:|"
     "^\\s+\\d+ bytes in \\d+ allocations from stack",
     "it lists only the largest stacks; " RECORD_HEAP},
    {0},
};

const struct foreign_kind foreign_kinds[] = {
    /* Containers, and what is no profile */
    {"xz data", "\\A\\xfd7zXZ", "run: xz -dc FILE | profview -"},
    {"bzip2 data", "\\ABZh.1AY&SY", "run: bzip2 -dc FILE | profview -"},
    {"lz4's legacy format", "\\A\\x02\\x21\\x4c\\x18", "run: lz4 -dc FILE | profview -"},
    {"a zip archive", "\\APK\\x03\\x04", "unpack it and open the profile inside"},
    {"a tar archive", "\\A[\\s\\S]{256}\\x00ustar",
     "unpack it and open the profile or folder inside"},
    {"a program", "\\A\\x7fELF", "give the profile instead, and name the program with --binary"},
    {"a PNG picture", "\\A\\x89PNG", DRAWN},
    {"a PDF document", "\\A%PDF-", DRAWN},
    {"async-profiler's flame graph", "\\A\\s*<(?i:!doctype|html)[\\s\\S]*async-profiler", ASYNC},
    {"a flame graph",
     "\\A\\s*<(?i:\\?xml|svg|!doctype|html)[\\s\\S]*(?i:flame ?graph|>Reset Zoom<|id=.details.)",
     DRAWN},
    {"an SVG picture", "\\A\\s*(<\\?xml[\\s\\S]*)?<svg", DRAWN},
    {"an export of Instruments", "\\A\\s*<\\?xml[\\s\\S]*<trace-(query-result|toc)\\b",
     INSTRUMENTS},
    {"XML", "\\A\\s*<\\?xml", "export the profile in a format that `profview --help` lists"},
    {"a web page", "\\A\\s*<(?i:!doctype|html)",
     "if it was downloaded, check the address and any login"},
    {"a web server's error reply", "\\A404 page not found",
     "check the address that it was fetched from"},
    {"a Git LFS pointer", "\\Aversion https://git-lfs", "run: git lfs pull"},
    {"a Graphviz graph", "\\A\\s*digraph\\b.*\\{", DRAWN},
    {"metrics for Prometheus", "^# TYPE \\w+ (counter|gauge|histogram|summary|untyped)\\b",
     "they hold no stacks; a Go server has its profiles under /debug/pprof/"},
    {"a report of profview",
     "^ +(self +self% +total +total%|total +total% +self) +name\\b|"
     "^File {6}.*\\nFormat {4}|"
     "^Base: +.*\\nNew: |"
     "^\\S+: \\d+ values?, covering |"
     "% of all  .* self |  self \\S+, total \\S+, \\S+ of all|"
     "\\A(name\\t(base_)?flat|depth\\tname\\tflat|key\\tvalue\\t\\w*total|function\\t(relation|"
     "file)\\t|topic\\ttext)|"
     "\\A\\{\"type\": .*\"(filtered|base)_total\":",
     "open the profile that it was made from; `profview convert` saves one that can be opened"},

    /* perf and other tools of Linux */
    {"perf.data from before Linux 3.4", "\\A(PERFFILE|ELIFFREP)",
     "run: perf script -i FILE | profview -"},
    {"the output of perf annotate", "^ *Percent.*\\|\\s+Source code & Disassembly", PERF_DATA},
    {"the output of perf report",
     "^# (Samples: .* of events? '|Total Lost Samples: |(Overhead|Children|Baseline)  )|"
     "^ *\\d+\\.\\d\\d% .* \\[[.kgu]\\] \\S",
     PERF_DATA},
    {"a trace of ftrace", "^# tracer: \\w", PERF},
    {"gprof's gmon.out", "\\Agmon\\x01|\\Agmon\\x00\\x00\\x00\\x01", CALLS_ONLY},
    {"the output of gprof",
     "^Flat profile:|^index +% time +self +children +called|^ +% +cumulative +self +self",
     CALLS_ONLY},
    {"the summary of strace -c", "^% time +seconds +usecs/call +calls +errors +syscall", PERF},
    {"the summary of ltrace -c", "^% time +seconds +usecs/call +calls +function", PERF},
    {"a log of strace", "\\A[\\d:. ]*execve\\(\".*\\) = ", PERF},
    {"uftrace's data or report",
     "\\AFtrace!\\x00|"
     "^ +Total time +Self time +Calls +Function|"
     "^# +DURATION +TID +FUNCTION|"
     "^=+ FUNCTION CALL GRAPH =",
     "run: uftrace dump -d uftrace.data --flame-graph --sample-time 1us | profview - --unit us"},
    {"heaptrack's data or report",
     "\\Av [0-9a-f]+( \\d+)?\\s+[XxI] |"
     "^MOST CALLS TO ALLOCATION FUNCTIONS|"
     "^Debuggee command was: ",
     "run: heaptrack_print -f DATA --flamegraph-cost-type peak -F out.folded, and open that with "
     "--unit bytes"},
    {"the output of bcc's offwaketime or wakeuptime",
     "^Tracing blocked time \\(us\\) by |^ +waker: {6}",
     "run the tool with -f, and open its output with --unit us"},
    {"a backtrace of lldb", "^[ *]*thread #\\d+.*\\n[ *]*frame #\\d+: ",
     "print the stacks with: gdb -batch -p PID -ex 'thread apply all bt'; on macOS, run: sample "
     "PID -file out.txt"},

    /* Valgrind, and the formats that follow it */
    {"an Xdebug trace", "^TRACE START \\[", "record with: php -d xdebug.mode=profile PROGRAM"},
    {"the output of callgrind_annotate",
     "^Profile data file '.*' \\(creator: ", "open the callgrind.out file itself"},
    {"the output of cg_annotate", "^Events recorded: +\\w", "open the cachegrind.out file itself"},
    {"the output of ms_print", "^ms_print arguments: ", "open the massif.out file itself"},
    {"a log of Valgrind", "^==\\d+== (Using Valgrind|Command: |HEAP SUMMARY)",
     "open the file that callgrind, cachegrind, massif or DHAT wrote beside it"},

    /* macOS */
    {"a part of an Instruments trace", "\\Abplist00[\\s\\S]*com\\.apple\\.xray", INSTRUMENTS},
    {"a deep copy from Instruments", "^(Weight|Running Time|Bytes Used)\\t.*Symbol Names?\\s",
     INSTRUMENTS},
    {"the output of macOS's spindump", "^Steps: +\\d+|^Heaviest stack for ",
     "record with: sample PID -file out.txt"},

    /* Go */
    {"a Go execution trace", "\\Ago 1\\.\\d\\d trace",
     "run: go tool trace -pprof=sync FILE | profview -"},
    {"a report of pprof",
     "^Showing nodes accounting for |"
     "^ +flat +flat% +sum% +cum +cum%|"
     "^-{11}\\+-{20}|"
     "^PeriodType: .*\\nPeriod: |"
     "^ROUTINE =+ |"
     "^Total: .*\\n *[\\d.]+ +[\\d.]+% +[\\d.]+% ",
     "open the profile itself, or run: go tool pprof -proto SOURCE | profview -"},
    {"the output of go test -bench",
     "^Benchmark\\S*\\s+\\d+\\s+[\\d.]+ ns/op|\\Agoos: \\w+\\s+goarch: ",
     "record with: go test -bench . -cpuprofile cpu.pprof"},

    /* Java */
    {"a Java heap dump", "\\AJAVA PROFILE 1\\.0", JFR},
    {"a Java class histogram", "^ *num +#instances +#bytes +class name", JFR},
    {"the output of jfr print or jfr summary",
     "^jdk\\.\\w+ \\{\\s+startTime = |^ Event Type +Count +Size", "open the .jfr file itself"},
    {"async-profiler's text",
     "^--- Execution profile ---|"
     "^--- \\d+ \\w+ \\([\\d.]+%\\), \\d+ samples?|"
     "^ +(ns|bytes|total) +percent +samples +top",
     ASYNC},
    {"the output of jcmd Thread.dump_to_file",
     "^#\\d+ \".*\".*\\n +(at )?[\\w.@/]+\\(|\\A\\s*\\{\\s*\"threadDump\"",
     "run: jstack PID | profview -"},

    /* Python */
    {"Austin's binary format", "\\AMOJ[\\x01-\\x08]", "run: mojo2austin FILE OUT, and open OUT"},
    {"a report of Python's cProfile",
     "^ +ncalls +tottime +percall +cumtime |^ *\\d+ function calls .*in [\\d.]+ (CPU )?seconds",
     "record with: python -m cProfile -o out.pstats PROGRAM"},
    {"a capture of memray", "\\Amemray\\x00",
     "run: memray transform csv FILE, and open the CSV that it writes"},
    {"the output of line_profiler",
     "\\A\\x80[\\s\\S]{1,16}line_profiler|^Timer unit: \\S+ s|^Line # +Hits +Time +Per Hit",
     "it holds no stacks; " PY_SPY},
    {"the output of memory_profiler", "^Line # +Mem usage +Increment|\\ACMDLINE .*\\nMEM \\d",
     "record with: austin -m -o out.austin python PROGRAM"},
    {"a session of pyinstrument", "\\A\\{\"(frame_records|start_time\": [\\d.]+, \"duration)\": ",
     "run: pyinstrument --load FILE -r speedscope | profview -"},
    {"the output of pyinstrument", "Recorded: \\S+ +Samples: +\\d+\\s.*Duration: ",
     "record with: pyinstrument -r speedscope -o out.json PROGRAM"},
    {"the output of py-spy dump",
     "^Process \\d+: .*\\nPython v\\d|^Thread \\w+ \\((active|idle)[+\\w]*\\)",
     "record with: py-spy record -f raw -o out.folded -p PID"},

    /* Ruby */
    {"a dump of stackprof", "\\A\\x04\\x08\\{.:\\x0cversion", STACKPROF},
    {"a report of stackprof",
     "^ +Mode: \\w+\\(\\d*\\)\\s+Samples: |^ +TOTAL +\\(pct\\) +SAMPLES +\\(pct\\) +FRAME",
     STACKPROF},
    {"a report of ruby-prof", "^Measure Mode: \\w+|^ +%self +total +self +wait +child +calls",
     "record with: ruby-prof -p call_tree PROGRAM"},

    /* JavaScript and browsers */
    {"V8's log, as node --prof writes", "\\Av8-version,\\d", V8_LOG},
    {"the output of node --prof-process",
     "^Statistical profiling result from |^ +ticks +total +nonlib +name", V8_LOG},
    {"a V8 heap snapshot", "\\A\\{\"snapshot\":\\s*\\{\"meta\"",
     "it holds objects but no stacks; record with: node --heap-prof PROGRAM"},
    {"samply's file of names", "\\A\\s*\\{\\s*\"string_table\"\\s*:",
     "open the profile beside it, which takes its names from this file"},

    /* Haskell and .NET */
    {"GHC's time and allocation report",
     "Time and Allocation Profiling Report|^COST CENTRE +MODULE ", GHC},
    {"GHC's heap profile", "\\AJOB \".*\\nDATE \"",
     "it holds no stacks; view it with hp2ps, or for time " GHC},
    {"GHC's event log", "\\Ahdrbhetb", "run: hs-speedscope FILE, and open the JSON that it writes"},
    {"a trace of dotnet-trace", "\\ANettrace",
     "run: dotnet-trace convert --format speedscope FILE, and open the JSON that it writes"},
    {0},
};
