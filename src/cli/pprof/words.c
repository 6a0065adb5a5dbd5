#include "cli/pprof/words.h"

#include "base/memory.h"

#define NO_BROWSER                                                                                 \
    "profview has no web page; leave it out for the viewer in the terminal, or save a flame "      \
    "graph "                                                                                       \
    "with -svg -output=FILE"
#define DRAW(format) "run: profview -dot PROFILE | dot -T" format " > graph." format
#define FILTER_TAGS "-tags lists every label; -tagfocus and -tagignore choose samples by them"
#define NO_CALLGRIND "leave it out; the viewer's Callers and Source show what KCachegrind would"
#define NO_MEAN "choose the count with -sample_index; the viewer's Top has it beside the value"
#define NO_CLIENT_CERTIFICATE "fetch with curl --cert FILE --key FILE URL | profview -"

const struct pprof_word pprof_words[] = {
    {"top", false, WORD_REPORT, "top"},
    {"text", false, WORD_REPORT, "top"},
    {"list", true, WORD_REPORT, "source"},
    {"disasm", true, WORD_REPORT, "asm"},
    {"peek", true, WORD_REPORT, "callers"},
    {"tree", false, WORD_REPORT, "callers ."},
    {"tags", false, WORD_REPORT, "labels"},
    {"traces", false, WORD_REPORT, "traces"},
    {"comments", false, WORD_REPORT, "info"},
    {"proto", false, WORD_REPORT, "convert --to pprof"},
    {"dot", false, WORD_REPORT, "convert --to dot"},
    {"svg", false, WORD_REPORT, "convert --to svg"},

    {"focus", true, WORD_OPTION, "--focus"},
    {"ignore", true, WORD_OPTION, "--ignore"},
    {"hide", true, WORD_OPTION, "--hide"},
    {"show", true, WORD_OPTION, "--show"},
    {"show_from", true, WORD_OPTION, "--show-from"},
    {"prune_from", true, WORD_OPTION, "--prune-from"},
    {"tagroot", true, WORD_OPTION, "--group-by"},
    {"sample_index", true, WORD_OPTION, "--type"},
    {"inuse_space", false, WORD_OPTION, "--type inuse_space"},
    {"inuse_objects", false, WORD_OPTION, "--type inuse_objects"},
    {"alloc_space", false, WORD_OPTION, "--type alloc_space"},
    {"alloc_objects", false, WORD_OPTION, "--type alloc_objects"},
    {"total_delay", false, WORD_OPTION, "--type delay"},
    {"contentions", false, WORD_OPTION, "--type contentions"},
    {"files", false, WORD_OPTION, "--granularity file"},
    {"lines", false, WORD_OPTION, "--granularity line"},
    {"addresses", false, WORD_OPTION, "--granularity address"},
    {"noinlines", false, WORD_OPTION, "--no-inlines"},
    {"seconds", true, WORD_OPTION, "--seconds"},
    {"timeout", true, WORD_OPTION, "--timeout"},
    {"tls_ca", true, WORD_OPTION, "--ca-file"},
    {"help", false, WORD_OPTION, "--help"},

    {"base", true, WORD_SPECIAL, NULL},
    {"diff_base", true, WORD_SPECIAL, NULL},
    {"normalize", false, WORD_SPECIAL, NULL},
    {"cum", false, WORD_SPECIAL, NULL},
    {"call_tree", false, WORD_SPECIAL, NULL},
    {"nodecount", true, WORD_SPECIAL, NULL},
    {"nodefraction", true, WORD_SPECIAL, NULL},
    {"edgefraction", true, WORD_SPECIAL, NULL},
    {"trim", false, WORD_SPECIAL, NULL},
    {"output", true, WORD_SPECIAL, NULL},
    {"relative_percentages", false, WORD_SPECIAL, NULL},
    {"source_path", true, WORD_SPECIAL, NULL},
    {"symbolize", true, WORD_SPECIAL, NULL},
    {"tagfocus", true, WORD_SPECIAL, NULL},
    {"tagignore", true, WORD_SPECIAL, NULL},
    {"unit", true, WORD_SPECIAL, NULL},

    {"flat", false, WORD_HELD, NULL},
    {"functions", false, WORD_HELD, NULL},
    {"filefunctions", false, WORD_HELD, NULL},
    {"compact_labels", false, WORD_HELD, NULL},
    {"no_browser", false, WORD_HELD, NULL},
    {"trim_path", true, WORD_HELD, NULL},

    {"http", true, WORD_REFUSED, NO_BROWSER},
    {"web", false, WORD_REFUSED, NO_BROWSER},
    {"weblist", true, WORD_REFUSED, "use -list or -disasm, or the viewer's Source"},
    {"png", false, WORD_REFUSED, DRAW("png")},
    {"gif", false, WORD_REFUSED, DRAW("gif")},
    {"pdf", false, WORD_REFUSED, DRAW("pdf")},
    {"ps", false, WORD_REFUSED, DRAW("ps")},
    {"eog", false, WORD_REFUSED, DRAW("svg")},
    {"evince", false, WORD_REFUSED, DRAW("pdf")},
    {"gv", false, WORD_REFUSED, DRAW("ps")},
    {"callgrind", false, WORD_REFUSED, NO_CALLGRIND},
    {"kcachegrind", false, WORD_REFUSED, NO_CALLGRIND},
    {"raw", false, WORD_REFUSED,
     "-traces -addresses lists the samples, and `profview info` the rest"},
    {"topproto", false, WORD_REFUSED, "for scripts, use -top --format json"},
    {"divide_by", true, WORD_REFUSED, "`profview diff --ops BASE,NEW` gives costs per operation"},
    {"drop_negative", false, WORD_REFUSED, "-top with -diff_base names what grew first"},
    {"mean", false, WORD_REFUSED, NO_MEAN},
    {"mean_delay", false, WORD_REFUSED, NO_MEAN},
    {"intel_syntax", false, WORD_REFUSED, "-disasm has only AT&T's syntax, as perf does"},
    {"showcolumns", false, WORD_REFUSED, "-addresses tells the places in one line apart"},
    {"tagleaf", true, WORD_REFUSED, "-tagroot splits the cost by labels"},
    {"tagshow", true, WORD_REFUSED, FILTER_TAGS},
    {"taghide", true, WORD_REFUSED, FILTER_TAGS},
    {"buildid", true, WORD_REFUSED, "name the binary itself: profview BINARY PROFILE"},
    {"add_comment", true, WORD_REFUSED, "-proto keeps the profile's own comments, and adds none"},
    {"tls_cert", true, WORD_REFUSED, NO_CLIENT_CERTIFICATE},
    {"tls_key", true, WORD_REFUSED, NO_CLIENT_CERTIFICATE},
    {"tools", true, WORD_REFUSED,
     "profview reads binaries itself; --symbols DIR says where they are"},
    {0},
};

_Static_assert(COUNT_OF(pprof_words) <= MOST_PPROF_WORDS, "a translation keeps a value for each");

const struct pprof_word *pprof_word_find(struct span name) {
    const struct pprof_word *word = pprof_words;
    while (word->name && !span_is(name, word->name))
        word++;
    return word->name ? word : NULL;
}
