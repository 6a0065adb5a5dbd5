#include "names/generated_names.h"

#include "base/memory.h"
#include "names/word_table.h"

#include <pthread.h>

enum { LONGEST_NAME = 8192, ORDINAL_BASE = 1024 };

#define HEX "[0-9a-fA-F]"

/* What a pattern matches, after any \K, is left out. */
static const char *const patterns[GENERATED_KIND_COUNT] = {
    [GENERATED_VARIANT] =
        /* GCC and LLVM, as symbols and as demangled; versions of symbols */
    "(?:\\.(?:isra|constprop|part|lto_priv|llvm|__uniq|specialized)(?:\\.[0-9A-F]+\\b)+"
    "|\\.(?:cold|localalias|isra|constprop)\\b(?:\\.\\d+)?)+(?=$|_\\[)"
    "| ?\\[clone \\.[^]]*]| \\(\\.(?:cold|llvm|part|isra|constprop|__uniq)[^)]*\\)"
    "|@@?(?:GLIBC|GLIBCXX|CXXABI|GCC)_[\\d.]+|\\$VARIANT\\$\\w+"
    /* Rust's hashes, of both manglings */
    "|::h" HEX "{16}\\b|\\[" HEX "{12,16}](?=::)"
    /* Go's wrappers for assembly, and its instances of generic functions */
    "|\\.abi(?:0|internal)$|\\[(?=go\\.shape\\.).*]"
    /* The JVM: tiers, lambdas' classes, proxies and reflection */
    "|_\\[[ij01]]$"
    "|\\$\\$Lambda\\K(?:\\$" HEX "+)?(?:(?:[/._](?:0x" HEX "+|\\d" HEX "*)|/" HEX "+)\\b)*"
    "|LambdaForm\\$\\w+?\\K[/._](?:0x" HEX "+|\\d+)\\b"
    "|\\$Proxy\\K\\d+|jdk[./]proxy\\K\\d+|Accessor\\K\\d+(?=[.;:]+(?:invoke|newInstance))"
    "|(?:CGLIB|Guice)\\$\\$\\K" HEX "+\\b|_\\$\\$_jvst\\K\\w+"
    "|\\$(?:HibernateProxy|ByteBuddy|MockitoMock|auxiliary)\\K\\$\\w+"
    /* .NET's tiers */
    "|\\[(?:QuickJitted|PreJIT|ReadyToRun|MinOptJitted|(?:Optimized|Instrumented|Tier)\\w*)]$"
    /* Addresses of objects; Rails' templates; Symfony's containers; BPF programs' tags */
    "|(?:<(?:Class|Module):|object at )\\K0x" HEX "+|_(?:erb|haml|slim|jbuilder)\\K__+\\d+_\\d+"
    "|^Container\\K(?=\\w*\\d|\\w+[A-Z]\\w*[A-Z])\\w{7}(?=\\\\)|^bpf_prog\\K_" HEX "{16}(?=_)",

    [GENERATED_ORDINAL] =
        /* Java, Kotlin, Scala, Groovy and Clojure */
    "lambda\\$[\\w$]*?\\K\\$\\d+\\b|\\$lambda\\K[$-]\\d+|\\$\\d+(?=[$.;:]|$|_\\[)"
    "|_closure\\K\\d+|\\$fn\\K__\\d+|\\$eval\\K\\d+"
    /* C# */
    "|lambda_method\\K\\d+|DisplayClass\\K\\d+(?:_\\d+)?|>[bd]__\\K\\d+(?:_\\d+)?|>g__\\w+\\K\\|"
    "\\d+_\\d+"
    /* Go; Rust, C++ and Julia */
    "|\\.(?:func|gowrap|deferwrap)\\K\\d+\\b|#\\d+\\b|\\$_\\K\\d+\\b",

    [GENERATED_ID] =
        "/nix/store/\\K[0-9a-z]{32}|\\+0x" HEX "+\\b|0x\\K" HEX "{4,}\\b"
        "|" HEX "{8}(?:-" HEX "{4}){3}-" HEX "{12}"
        /* Roots that stand for threads and processes, and the files of their JIT code */
        "|\\b(?i:tid|pid|thread|process|goroutine)[-=: ]\\(?\\K\\d+|^[PT]\\K\\d+(?::\\d+)?$"
        "|-\\K(?:\\d+|\\?)/\\d+$|^\\[(?:perf|jitted)-\\K[\\d-]+|ipykernel_\\K\\d+"
        "|^Process(?:32|64) [^(]*\\(\\K\\d+",
};

static void add_numbers(struct span part, int32_t *ordinal) {
    for (uint64_t number = 0; part.length; part = span_from(part, 1))
        if (span_take_unsigned(&part, 10, &number))
            *ordinal = (int32_t)(((uint64_t)*ordinal * ORDINAL_BASE + number + 1) % INT32_MAX);
}

static const char *replacement(enum generated_kind kind, struct span part) {
    if (kind == GENERATED_ID)
        return span_starts_with(part, "+") ? "" : "*";
    /* Go's own profiles write type arguments so. */
    return span_starts_with(part, "[go.") ? "[...]" : "";
}

/* They are kept until the program ends, as compiling one takes as long as naming a thousand frames.
 */
static struct regex *compiled(enum generated_kind kind) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct regex *originals[GENERATED_KIND_COUNT];
    struct error cannot_happen;
    pthread_mutex_lock(&lock);
    if (!originals[kind])
        originals[kind] = regex_new(span_of(patterns[kind]), REGEX_ANYWHERE, &cannot_happen);
    struct regex *original = originals[kind];
    pthread_mutex_unlock(&lock);
    return original;
}

void generated_parts_prepare(void) {
    compiled(GENERATED_VARIANT);
}

struct span generated_parts_remove(struct generated_parts *parts, enum generated_kind kind,
                                   struct span name, int32_t *ordinal) {
    if (!parts->patterns[kind])
        parts->patterns[kind] = regex_fork(compiled(kind));
    struct buffer *out = &parts->texts[kind];
    size_t copied = 0;
    struct span part;
    for (size_t from = 0; name.length <= LONGEST_NAME && from < name.length &&
                          regex_find(parts->patterns[kind], name, from, &part);) {
        const size_t start = (size_t)(part.data - name.data);
        if (!from)
            buffer_clear(out);
        buffer_add(out, span_from(span_head(name, start), copied));
        if (ordinal)
            add_numbers(part, ordinal);
        buffer_add_text(out, replacement(kind, part));
        copied = start + part.length;
        from = MAX(copied, from + 1);
    }
    if (!copied)
        return name;
    buffer_add(out, span_from(name, copied));
    return out->length ? buffer_span(out) : name;
}

void generated_parts_release(struct generated_parts *parts) {
    for (size_t kind = 0; kind < GENERATED_KIND_COUNT; kind++) {
        regex_free(parts->patterns[kind]);
        buffer_release(&parts->texts[kind]);
    }
}

/* What follows a routine's name in its version for one kind of processor. */
static const struct word_rule processor_rules[] = {
    {true, "sse2* ssse3* sse4* avx* evex* erms fma fma4 ia32 generic simd advsimd* asimd sve mops "
           "a64fx thunderx* falkor kunpeng* emag oryon1 zva* nosimd neon vfp power4 power5 power6 "
           "power7 power8* power9 power10 ppc z13 z196 vx lsx lasx"},
};
static struct word_table processors = WORD_TABLE(processor_rules);

struct span c_routine_of(struct span name) {
    if (!span_starts_with(name, "_") || span_take_prefix(&name, "_platform_"))
        return name;
    span_take_prefix(&name, "__GI_");
    struct span rest = name;
    if (span_take_prefix(&rest, "__libc_"))
        return rest;
    if (!span_take_prefix(&rest, "__ieee754_") && !span_take_prefix(&rest, "__"))
        return name;
    for (size_t i = 1; i < rest.length; i++)
        if (rest.data[i] == '_' && word_table_find(&processors, span_from(rest, i + 1)))
            return span_head(rest, i);
    return name;
}
