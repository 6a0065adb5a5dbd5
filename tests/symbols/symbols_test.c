/* Builds programs, samples them, and holds the frames found against addr2line's. */
#include "tests/support/harness.h"

#include "symbols/symbolize.h"
#include "workspace/load.h"
#include "workspace/save.h"

#include <inttypes.h>

#define PROGRAMS SOURCE_DIR "/tests/producers/symbols"
#define IN_SCRATCH "cd \"$SCRATCH\" && "
#define BUILD_SIEVE "gcc -O2 -g " PROGRAMS "/sieve.c -L. -ldigest -Wl,-rpath,\"$SCRATCH\" "

enum { SWEPT_ADDRESSES = 6000 };

/* How a producer describes the place of a binary. */
enum style { AS_KERNEL_MAPS, AS_BARE_SEGMENT, AS_WHOLE_IMAGE, AS_FILE_OFFSETS, AS_NOTHING };

/* One binary of a sampled process. */
struct sampled {
    const char *path;
    const char *build_id;
    uint64_t start, limit, file_offset; /* as the kernel has them */
    uint64_t bias;                      /* as the dynamic loader has it */
    uint64_t code_address, code_offset, code_size;
    uint64_t *linked; /* the sampled addresses, then a sweep of its functions */
    size_t count;
};

static uint64_t take_hex(struct span *rest) {
    uint64_t value = 0;
    *rest = span_trim(*rest);
    span_take_prefix(rest, "0x");
    assert_true(span_take_unsigned(rest, 16, &value));
    return value;
}

static void add_sweep(struct sampled *sampled, const char *unstripped) {
    const uint64_t step = sampled->code_size / SWEPT_ADDRESSES + 1;
    struct span rest = span_of(shell_ok("nm -S %s | awk 'NF == 4 && $3 ~ /^[tTW]$/'", unstripped));
    while (rest.length) {
        struct span line = span_take_until(&rest, '\n');
        const uint64_t start = take_hex(&line);
        const uint64_t end = start + take_hex(&line);
        sampled->linked =
            reallocate(sampled->linked, sampled->count + end - start + 1, sizeof(uint64_t));
        for (uint64_t address = start; address < end; address += step)
            sampled->linked[sampled->count++] = address;
    }
}

/* Runs `program` under the sampler, and gathers the addresses that fall in `binary`. */
static struct sampled sample(const char *program, const char *binary, const char *unstripped) {
    struct sampled sampled = {.path = scratch_path(binary)};
    sampled.build_id =
        shell_ok("readelf -n %s | awk '/Build ID/ { printf \"%%s\", $3 }'", sampled.path);
    struct span rest = span_of(
        shell_ok("readelf -lW %s | awk '/LOAD.* E 0x/ { print $2, $3, $6 }'", sampled.path));
    sampled.code_offset = take_hex(&rest);
    sampled.code_address = take_hex(&rest);
    sampled.code_size = take_hex(&rest);
    rest =
        span_of(shell_ok(IN_SCRATCH "LD_PRELOAD=./sampler.so ./%s | awk '/^frame/ { print $2, $3 "
                                    "} /^map.*\\/%s$/ { sub(/-/, \" \"); print $2, $3, $5 }'",
                         program, binary));
    struct span line = span_take_until(&rest, '\n');
    sampled.start = take_hex(&line);
    sampled.limit = take_hex(&line);
    sampled.file_offset = take_hex(&line);
    sampled.linked = allocate(rest.length, sizeof *sampled.linked);
    while (rest.length) {
        line = span_take_until(&rest, '\n');
        const uint64_t address = take_hex(&line);
        if (address < sampled.start || address >= sampled.limit)
            continue;
        sampled.linked[sampled.count] = take_hex(&line);
        sampled.bias = address - sampled.linked[sampled.count++];
    }
    assert_true(sampled.count > 0);
    add_sweep(&sampled, scratch_path(unstripped));
    keep(sampled.linked);
    return sampled;
}

/* One sample for each address, timed by its index. */
static struct builder *make_profile(const struct sampled *sampled, enum style style) {
    struct builder *builder = builder_new();
    struct mapping mapping = {sampled->start, sampled->limit, sampled->file_offset,
                              builder_add_text(builder, sampled->path),
                              .build_id = builder_add_text(builder, sampled->build_id)};
    uint64_t bias = sampled->bias;
    if (style == AS_BARE_SEGMENT) {
        mapping = (struct mapping){.start = bias + sampled->code_address, .path = mapping.path};
        mapping.limit = mapping.start + sampled->code_size;
    } else if (style == AS_WHOLE_IMAGE) {
        mapping = (struct mapping){bias, sampled->limit, .path = mapping.path};
    } else if (style == AS_FILE_OFFSETS) {
        mapping = (struct mapping){.path = mapping.path};
        bias = sampled->code_offset - sampled->code_address;
    }
    const uint32_t id = style == AS_NOTHING ? 0 : builder_add_mapping(builder, mapping);
    builder_add_type(builder, "samples", "count");
    for (size_t i = 0; i < sampled->count; i++) {
        const uint32_t frame = builder_add_frame(
            builder, (struct frame){.address = sampled->linked[i] + bias, .mapping = id});
        struct error error;
        assert_true(builder_add_sample(builder, builder_add_child(builder, 0, frame), 0, (int64_t)i,
                                       (int64_t[]){1}, &error));
    }
    return builder;
}

static const struct profile *symbolize(struct builder *builder,
                                       const struct load_options *options) {
    struct error error;
    builder =
        symbolize_profile(builder, &options->read.symbol_folders, &options->binaries, 0, &error);
    assert_non_null(builder);
    return builder_finish(builder);
}

/* As addr2line -f -i prints it, on one line. */
static const char *describe_stack(const struct profile *profile, uint32_t node) {
    struct buffer text = {0};
    for (; node; node = profile->nodes.items[node].parent) {
        const struct frame *frame = profile_frame(profile, profile->nodes.items[node].frame);
        assert_int_equal(frame->inlined, profile->nodes.items[node].parent != 0);
        assert_int_equal(frame->name, frame->system_name);
        const struct span name = profile_string(profile, frame->name);
        buffer_printf(&text, " %s ", span_ends_with(name, "@plt") ? "" : name.data);
        if (frame->line)
            buffer_printf(&text, "%s:%d", profile_text(profile, frame->file), frame->line);
        else
            buffer_add_byte(&text, '?');
    }
    return keep(buffer_detach(&text));
}

/* A sample may fall in a PLT stub, which addr2line cannot name: "??" there, and "" here. */
static struct span ask_addr2line(const struct sampled *sampled, const char *unstripped) {
    struct buffer list = {0};
    for (size_t i = 0; i < sampled->count; i++)
        buffer_printf(&list, "%" PRIx64 "\n", sampled->linked[i]);
    scratch_file("addresses", buffer_span(&list));
    buffer_release(&list);
    return span_of(shell_ok(IN_SCRATCH
                            "addr2line -a -f -i -e %s <addresses | awk '/^0x/ { if (NR > 1) "
                            "print \"\"; next } { printf \" %%s\", $1 == \"??\" ? \"\" : "
                            "$1 ~ /:[?0]$/ ? \"?\" : $1 }'",
                            unstripped));
}

/* Frees the profile. */
static void assert_frames(const struct profile *profile, const struct sampled *sampled,
                          struct span expected) {
    assert_int_equal(profile->samples.count, sampled->count);
    const char **found = keep(allocate(sampled->count, sizeof *found));
    for (size_t i = 0; i < sampled->count; i++)
        found[profile->samples.time_ns[i]] = describe_stack(profile, profile->samples.node[i]);
    profile_free(profile);
    size_t wrong = 0;
    for (size_t i = 0; i < sampled->count; i++) {
        const struct span line = span_take_until(&expected, '\n');
        if (!span_is(line, found[i]) && wrong++ < 4)
            print_error("%" PRIx64 "\n  ours     %s\n  addr2line%.*s\n", sampled->linked[i],
                        found[i], (int)line.length, line.data);
    }
    assert_int_equal(wrong, 0);
}

static void assert_agrees(const char *program, const char *binary, const char *unstripped,
                          enum style last_style) {
    const struct sampled sampled = sample(program, binary, unstripped);
    const struct span expected = ask_addr2line(&sampled, unstripped);
    for (enum style style = AS_KERNEL_MAPS; style <= last_style; style++)
        assert_frames(symbolize(make_profile(&sampled, style), &(struct load_options){0}), &sampled,
                      expected);
}

static void save(const struct sampled *sampled, enum style style, const char *name) {
    struct run_set run_set = {0};
    struct error error;
    const struct indexed_profile *indexed = indexed_profile_new(make_profile(sampled, style));
    run_set_add(&run_set, indexed, SIDE_BASE, NULL);
    const struct analysis *analysis = analysis_new(&run_set, &(struct query){0}, &error);
    const struct save_request request = {scratch_path(name), "pprof", .overwrite = true};
    assert_true(save_analysis(analysis, &request, &error));
    analysis_free(analysis);
    run_set_release(&run_set);
    indexed_profile_release(indexed);
}

/* Leaves ./NAME and its profile, NAME.pprof. */
static void record_sieve(const char *name, const char *flags, enum style style) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "%s -o %s", flags, name);
    const struct sampled sampled = sample(name, name, name);
    save(&sampled, style, keep(string_format("%s.pprof", name)));
}

static int build_common(void **state) {
    (void)state;
    shell_ok(IN_SCRATCH "gcc -O2 -shared -fPIC " PROGRAMS "/sampler.c -o sampler.so && "
                        "gcc -O2 -g -shared -fPIC " PROGRAMS "/digest.c -o libdigest.so");
    return 0;
}

TEST(c_program_and_its_shared_library) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "-fPIE -pie -o sieve");
    assert_agrees("sieve", "sieve", "sieve", AS_FILE_OFFSETS);
    assert_agrees("sieve", "libdigest.so", "libdigest.so", AS_FILE_OFFSETS);
}

TEST(c_program_built_in_other_ways) {
    static const char *const flags[] = {"-no-pie", "-gdwarf-4", "-gz", "-Wl,-z,noseparate-code",
                                        "-Wl,--section-start=.init=0x123450"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        shell_ok(IN_SCRATCH BUILD_SIEVE "%s -o other", flags[i]);
        assert_agrees("other", "other", "other", AS_FILE_OFFSETS);
    }
}

TEST(cpp_program) {
    shell_ok(IN_SCRATCH "g++ -O2 -g " PROGRAMS "/ledger.cc -o ledger");
    assert_agrees("ledger", "ledger", "ledger", AS_FILE_OFFSETS);
}

TEST(rust_program) {
    require_program("rustc");
    shell_ok(IN_SCRATCH "rustc -C opt-level=2 -g " PROGRAMS "/orbit.rs -o orbit");
    assert_agrees("orbit", "orbit", "orbit", AS_FILE_OFFSETS);
}

static void split_off_debug_file(const char *flags) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "%s -o whole && objcopy --only-keep-debug whole split.dbg && "
                                    "objcopy --strip-all --add-gnu-debuglink=split.dbg whole split",
             flags);
}

TEST(stripped_program_with_a_debug_link) {
    split_off_debug_file("-Wl,--build-id");
    assert_agrees("split", "split", "whole", AS_FILE_OFFSETS);
    split_off_debug_file("-Wl,--build-id=none");
    shell_ok(IN_SCRATCH "mkdir .debug && mv split.dbg .debug");
    assert_agrees("split", "split", "whole", AS_KERNEL_MAPS);

    const struct sampled sampled = sample("split", "split", "whole");
    save(&sampled, AS_KERNEL_MAPS, "split.pprof");
    const struct outcome changed =
        shell(IN_SCRATCH "echo >>.debug/split.dbg && profview top split.pprof; rm -r .debug");
    assert_contains(changed.err, "split.dbg: its checksum is not the one in the debug link");
    assert_lacks(changed.out, "strike");
}

TEST(debug_file_by_build_id_with_and_without_the_program) {
    split_off_debug_file("-Wl,--build-id=0x0123456789abcdef");
    shell_ok(IN_SCRATCH "mkdir -p store/.build-id/01 && "
                        "mv split.dbg store/.build-id/01/23456789abcdef.debug");
    struct sampled sampled = sample("split", "split", "whole");
    const struct span expected = ask_addr2line(&sampled, "whole");
    struct load_options options = {0};
    VECTOR_PUSH(options.read.symbol_folders, string_copy(scratch_path("store")));
    assert_frames(symbolize(make_profile(&sampled, AS_KERNEL_MAPS), &options), &sampled, expected);
    sampled.path = "/elsewhere/split";
    assert_frames(symbolize(make_profile(&sampled, AS_KERNEL_MAPS), &options), &sampled, expected);
    string_vector_release(&options.read.symbol_folders);
}

TEST(a_stripped_library_names_only_what_it_exports) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "-o sieve && strip libdigest.so -o libbare.so");
    struct sampled sampled = sample("sieve", "libdigest.so", "libdigest.so");
    sampled.path = scratch_path("libbare.so");
    save(&sampled, AS_KERNEL_MAPS, "bare.pprof");
    assert_string_equal(
        shell_ok(IN_SCRATCH
                 "profview top --format json bare.pprof | jq -c '[.rows[].name] | sort'"),
        "[\"[libbare.so]\",\"digest\"]\n");
}

TEST(another_build_is_refused) {
    record_sieve("rebuilt", "-Wl,--build-id=0xaaaaaaaa", AS_KERNEL_MAPS);
    shell_ok(IN_SCRATCH "mkdir kept && cp rebuilt kept && " BUILD_SIEVE
                        "-Wl,--build-id=0xbbbbbbbb -o rebuilt && cp rebuilt renamed");
    struct outcome outcome = shell(IN_SCRATCH "profview top rebuilt.pprof --binary renamed");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "/rebuilt: its build id is bbbbbbbb, not aaaaaaaa");
    assert_contains(outcome.err, "refused renamed: its build id");
    assert_contains(outcome.err, "without names: rebuilt 100%");
    assert_lacks(outcome.out, "strike");
    outcome = shell(IN_SCRATCH "profview top rebuilt.pprof --symbols kept");
    assert_contains(outcome.out, "strike");
    assert_string_equal(outcome.err, "");
}

TEST(without_a_build_id_a_segment_of_another_size_is_refused) {
    record_sieve("resized", "", AS_BARE_SEGMENT);
    const struct outcome outcome =
        shell(IN_SCRATCH BUILD_SIEVE
              "-O0 -o resized && touch resized.pprof && profview top resized.pprof");
    assert_contains(outcome.err, "its code is not the size that the profile records");
    assert_lacks(outcome.out, "sieve");

    record_sieve("grown", "-Wl,--build-id=none", AS_KERNEL_MAPS);
    assert_contains(
        shell(IN_SCRATCH BUILD_SIEVE
              "-falign-functions=8192 -o grown && touch grown.pprof && profview top grown.pprof")
            .err,
        "its code is not the size that the profile records");
}

TEST(a_system_library_is_not_trusted_by_its_path_alone) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "-o sieve");
    struct sampled sampled = sample("sieve", "libdigest.so", "libdigest.so");
    sampled.path = keep(string_format("/usr/lib/../..%s", sampled.path));
    save(&sampled, AS_FILE_OFFSETS, "system.pprof");
    assert_lacks(shell_ok(IN_SCRATCH "profview top system.pprof"), "fold");
    assert_contains(shell_ok(IN_SCRATCH "profview top system.pprof --symbols /"), "fold");
}

TEST(debug_information_shared_by_dwz) {
    require_program("dwz");
    shell_ok(IN_SCRATCH BUILD_SIEVE "-o plain && cp plain packed && cp plain twin && "
                                    "dwz -m common.debug packed twin");
    assert_agrees("packed", "packed", "plain", AS_KERNEL_MAPS);
    const struct sampled sampled = sample("packed", "packed", "plain");
    save(&sampled, AS_KERNEL_MAPS, "packed.pprof");
    const struct outcome outcome =
        shell(IN_SCRATCH "rm common.debug && mkfifo common.debug && profview top packed.pprof");
    assert_contains(outcome.err, "packed without common.debug");
    assert_contains(outcome.out, "main");
}

/* addr2line reads the same code with its DWARF in one piece. `packer` may be NULL. */
static void assert_split_agrees(const char *compiler, const char *packer) {
    shell_ok(IN_SCRATCH "rm -rf *.dwo *.dwp away && for f in '' -gsplit-dwarf; do "
                        "%s -O2 $f -c " PROGRAMS "/digest.c && %s -O2 $f -c " PROGRAMS
                        "/sieve.c && "
                        "gcc digest.o sieve.o -o parted$f; done",
             compiler, compiler);
    const struct sampled sampled = sample("parted-gsplit-dwarf", "parted-gsplit-dwarf", "parted");
    const struct span expected = ask_addr2line(&sampled, "parted");
    struct load_options options = {0};
    assert_frames(symbolize(make_profile(&sampled, AS_KERNEL_MAPS), &options), &sampled, expected);
    shell_ok(IN_SCRATCH "mkdir away && mv *.dwo away");
    save(&sampled, AS_KERNEL_MAPS, "parted.pprof");
    const struct outcome outcome = shell(IN_SCRATCH "profview top parted.pprof");
    assert_contains(outcome.err, "no inlined calls in 2 of the units of");
    assert_contains(outcome.out, "sieve");
    assert_lacks(outcome.out, "strike");
    assert_contains(shell_ok(IN_SCRATCH "profview top parted.pprof --symbols away"), "strike");
    if (!packer)
        return;
    shell_ok(IN_SCRATCH "%s away/*.dwo -o parted-gsplit-dwarf.dwp", packer);
    assert_frames(symbolize(make_profile(&sampled, AS_KERNEL_MAPS), &options), &sampled, expected);
}

TEST(split_dwarf_of_gcc) {
    assert_split_agrees("gcc -gdwarf-4", "dwp");
    assert_split_agrees("gcc -gdwarf-4 -fno-reorder-functions -fno-reorder-blocks-and-partition",
                        "dwp");
}

TEST(split_dwarf_of_version_5) {
    require_program("clang");
    require_program("llvm-dwp");
    assert_split_agrees("gcc -gdwarf-5", NULL); /* llvm-dwp 14 never ends on these */
    assert_split_agrees("clang -gdwarf-5", "llvm-dwp");
    assert_split_agrees("clang -gdwarf-4", "llvm-dwp");
}

TEST(debug_sections_compressed_in_other_ways) {
    static const char *const methods[] = {"zlib-gnu", "zstd"};
    shell_ok(IN_SCRATCH BUILD_SIEVE "-o roomy");
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        shell_ok(IN_SCRATCH "objcopy --compress-debug-sections=%s roomy tight", methods[i]);
        assert_agrees("tight", "tight", "roomy", AS_KERNEL_MAPS);
    }
}

TEST(mini_debug_info_names_what_is_not_exported) {
    require_program("xz");
    record_sieve("mini", "", AS_KERNEL_MAPS);
    shell_ok(IN_SCRATCH
             "objcopy --only-keep-debug mini inner && objcopy -S --keep-symbol sieve inner "
             "&& xz -f inner && strip mini");
    assert_lacks(shell_ok(IN_SCRATCH "profview top mini.pprof"), "sieve");
    assert_contains(shell_ok(IN_SCRATCH
                             "cp mini bare && objcopy --add-section .gnu_debugdata=inner.xz "
                             "mini && profview top mini.pprof"),
                    "sieve");
    assert_contains(shell(IN_SCRATCH "truncate -s 100 inner.xz && objcopy --add-section "
                                     ".gnu_debugdata=inner.xz bare mini && profview top mini.pprof")
                        .err,
                    "cannot read the MiniDebugInfo of");
}

TEST(binary_names_the_program) {
    record_sieve("fixed", "-no-pie", AS_NOTHING);
    assert_lacks(shell_ok(IN_SCRATCH "profview top fixed.pprof"), "strike");
    assert_contains(shell_ok(IN_SCRATCH "profview top fixed.pprof --binary fixed"), "strike");
    record_sieve("moved", "", AS_BARE_SEGMENT);
    assert_contains(shell_ok(IN_SCRATCH "mv moved copy && profview top moved.pprof --binary copy"),
                    "strike");
}

TEST(an_unusable_binary_is_reported) {
    record_sieve("loose", "-fPIE -pie", AS_NOTHING);
    shell_ok(IN_SCRATCH "mkfifo pipe && echo words >words");
    static const char *const cases[][2] = {
        {"absent", "--binary absent: No such file"},
        {"pipe", "--binary pipe: not a regular file"},
        {"words", "--binary words: not an ELF file"},
        {"libdigest.so", "--binary libdigest.so matches no binary in the profile"},
        {"loose", "the profile must say where it was loaded"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome =
            shell(IN_SCRATCH "profview top loose.pprof --binary %s", cases[i][0]);
        assert_int_equal(outcome.status, i < 3 ? 2 : 0); /* the first three can suit no profile */
        assert_contains(outcome.err, cases[i][1]);
    }
}

TEST(a_mapping_that_names_a_fifo_is_not_opened) {
    record_sieve("swapped", "", AS_KERNEL_MAPS);
    assert_contains(
        shell_ok(IN_SCRATCH "rm swapped && mkfifo swapped && profview top swapped.pprof"),
        "[swapped]");
}

TEST(converting_saves_the_names) {
    record_sieve("gone", "", AS_KERNEL_MAPS);
    assert_lacks(shell_ok(IN_SCRATCH "profview top --no-symbolize gone.pprof"), "strike");
    const char *before =
        shell_ok(IN_SCRATCH "profview source . --format json gone.pprof && "
                            "profview convert gone.pprof --to pprof -o named.pprof && rm gone");
    assert_contains(before, "values[i] = mix(values[i], prime);");
    assert_string_equal(shell_ok(IN_SCRATCH "profview source . --format json named.pprof"), before);
}

static void damage(struct sampled sampled, const char *name) {
    const struct span intact = read_whole_file(scratch_path(name));
    char *bytes = keep(allocate(intact.length, 1));
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        memcpy(bytes, intact.data, intact.length);
        for (int flip = 0; flip < 30; flip++)
            bytes[random_next(&seed) % intact.length] = (char)random_next(&seed);
        const size_t length = round % 10 ? intact.length : random_next(&seed) % intact.length;
        scratch_file(name, (struct span){bytes, length});
        const struct profile *profile =
            symbolize(make_profile(&sampled, AS_FILE_OFFSETS), &(struct load_options){0});
        assert_int_equal(profile->types.items[0].total, sampled.count);
        profile_free(profile);
    }
}

TEST(damaged_binaries_do_no_harm) {
    shell_ok(IN_SCRATCH BUILD_SIEVE "-o damaged && " BUILD_SIEVE "-gz -o squeezed && " BUILD_SIEVE
                                    "-gdwarf-4 -gsplit-dwarf -o apart && dwp -e apart");
    damage(sample("damaged", "damaged", "damaged"), "damaged");
    damage(sample("squeezed", "squeezed", "squeezed"), "squeezed");
    damage(sample("apart", "apart", "apart"), "apart.dwp");
}

TEST(without_a_build_id_a_newer_file_is_refused) {
    record_sieve("newer", "-Wl,--build-id=none", AS_KERNEL_MAPS);
    assert_contains(shell_ok(IN_SCRATCH "profview top newer.pprof"), "strike");
    const struct outcome outcome =
        shell(IN_SCRATCH "touch -d '1 minute' newer && profview top <newer.pprof");
    assert_contains(outcome.err, "/newer: it has changed since the recording");
    assert_lacks(outcome.out, "strike");
    assert_contains(shell_ok(IN_SCRATCH "profview top newer.pprof --binary newer"), "strike");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(c_program_and_its_shared_library),
        cmocka_unit_test(c_program_built_in_other_ways),
        cmocka_unit_test(cpp_program),
        cmocka_unit_test(rust_program),
        cmocka_unit_test(stripped_program_with_a_debug_link),
        cmocka_unit_test(debug_file_by_build_id_with_and_without_the_program),
        cmocka_unit_test(a_stripped_library_names_only_what_it_exports),
        cmocka_unit_test(another_build_is_refused),
        cmocka_unit_test(without_a_build_id_a_segment_of_another_size_is_refused),
        cmocka_unit_test(a_system_library_is_not_trusted_by_its_path_alone),
        cmocka_unit_test(debug_information_shared_by_dwz),
        cmocka_unit_test(split_dwarf_of_gcc),
        cmocka_unit_test(split_dwarf_of_version_5),
        cmocka_unit_test(debug_sections_compressed_in_other_ways),
        cmocka_unit_test(mini_debug_info_names_what_is_not_exported),
        cmocka_unit_test(binary_names_the_program),
        cmocka_unit_test(an_unusable_binary_is_reported),
        cmocka_unit_test(a_mapping_that_names_a_fifo_is_not_opened),
        cmocka_unit_test(converting_saves_the_names),
        cmocka_unit_test(damaged_binaries_do_no_harm),
        cmocka_unit_test(without_a_build_id_a_newer_file_is_refused),
    };
    return cmocka_run_group_tests(tests, build_common, NULL);
}
