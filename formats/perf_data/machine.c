#include "formats/perf_data/machine.h"

#include "formats/perf_data/fields.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MISC_NOT_EXECUTABLE = 1 << 13,
    MISC_MADE_UP_FORK = 1 << 13,
    MISC_HAS_BUILD_ID = 1 << 14,
    FILE_IDENTITY_BYTES = 24,
    SYMBOL_REMOVED = 1,
};

static struct perf_thread *find_thread(struct perf_machine *machine, uint32_t pid, uint32_t tid) {
    /* Threads that have lost their number are at least told apart by process. */
    uint32_t *index =
        word_map_slot(&machine->thread_of_tid, (tid == PERF_NO_ID ? (uint64_t)pid << 32 : 0) | tid);
    if (*index == WORD_MAP_NEW) {
        struct perf_thread *thread = allocate(1, sizeof *thread);
        *index = (uint32_t)machine->threads.count;
        *thread = (struct perf_thread){
            .index = *index,
            .pid = tid,
            .tid = tid,
            .name = tid ? 0 : builder_add_text(machine->code.builder, "swapper"),
            .leader = thread};
        VECTOR_PUSH(machine->threads, thread);
    }
    return machine->threads.items[*index];
}

struct perf_thread *perf_machine_thread(struct perf_machine *machine, uint32_t pid, uint32_t tid) {
    struct perf_thread *thread = machine->last_thread;
    if (!thread || thread->tid != tid || tid == PERF_NO_ID)
        thread = machine->last_thread = find_thread(machine, pid, tid);
    if (thread->pid != pid && pid != PERF_NO_ID) {
        thread->pid = pid;
        thread->leader = find_thread(machine, pid, pid);
        thread->last_event = 0;
    }
    return thread;
}

bool perf_machine_name_thread(struct perf_machine *machine, struct perf_record record) {
    const uint32_t pid = perf_take_u32(&record.body);
    const uint32_t tid = perf_take_u32(&record.body);
    if (record.body.has_overrun)
        return false;
    struct perf_thread *thread = perf_machine_thread(machine, pid, tid);
    thread->name =
        builder_add_string(machine->code.builder, span_trim(perf_unpadded(record.body.rest)));
    thread->last_event = 0;
    thread->has_exited = false; /* a thread that calls exec takes the number of its dead leader */
    return true;
}

bool perf_machine_fork(struct perf_machine *machine, struct perf_record record) {
    const uint32_t pid = perf_take_u32(&record.body);
    const uint32_t parent_pid = perf_take_u32(&record.body);
    const uint32_t tid = perf_take_u32(&record.body);
    const uint32_t parent_tid = perf_take_u32(&record.body);
    if (record.body.has_overrun)
        return false;
    const struct perf_thread *parent = perf_machine_thread(machine, parent_pid, parent_tid);
    struct perf_thread *child = perf_machine_thread(machine, pid, tid);
    child->name = parent_tid ? parent->name : 0;
    child->last_event = 0;
    child->has_exited = false;
    if (pid != parent_pid && pid == tid) {
        struct perf_space *inherited =
            record.misc & MISC_MADE_UP_FORK ? NULL : perf_space_hold(parent->leader->space);
        perf_space_release(child->space);
        child->space = inherited;
    }
    return true;
}

/* `segment` is as the process has it, which may be at more addresses than the map's. */
static void add_map(struct perf_machine *machine, struct perf_space **space, struct perf_map map,
                    struct perf_segment segment, uint64_t device) {
    map.base = segment.mapping.start;
    map.segment = perf_code_add_segment(&machine->code, segment, device);
    perf_space_add(space, map);
}

static uint64_t take_limit(struct perf_cursor *body, uint64_t start) {
    const uint64_t length = perf_take_u64(body);
    return start + MIN(length, UINT64_MAX - start);
}

static void fill_build_id(const struct perf_machine *machine, struct mapping *mapping) {
    struct builder *builder = machine->code.builder;
    const bool is_image = span_starts_with(builder_string(builder, mapping->path), KERNEL_PATH);
    if (!mapping->build_id)
        mapping->build_id = perf_preamble_build_id(
            machine->preamble, is_image ? builder_add_text(builder, KERNEL_PATH) : mapping->path);
}

void perf_machine_learn_build_ids(struct perf_machine *machine) {
    for (size_t i = 0; i < machine->code.segments.count; i++)
        fill_build_id(machine, &machine->code.segments.items[i].mapping);
}

static struct perf_segment kernel_segment(const struct perf_machine *machine,
                                          struct mapping mapping) {
    fill_build_id(machine, &mapping);
    mapping.pid = 0;
    mapping.symbols_path = machine->kallsyms;
    return (struct perf_segment){mapping, FRAME_KERNEL, 0};
}

static void map_kernel(struct perf_machine *machine, struct mapping mapping) {
    const struct span path = builder_string(machine->code.builder, mapping.path);
    /* Where the kernel hides its addresses, perf records zeroes. */
    if (!mapping.start && !mapping.limit)
        return;
    machine->knows_kernel |= span_starts_with(path, KERNEL_PATH);
    add_map(machine, &machine->kernel,
            (struct perf_map){.start = mapping.start, .limit = mapping.limit},
            kernel_segment(machine, mapping), 0);
}

static bool is_anonymous(struct span path) {
    static const char *const starts[] = {"//anon", "/dev/zero", "/anon_hugepage", "[heap]",
                                         "[stack", "/SYSV",     "[anon:"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(path, starts[i]))
            return true;
    return false;
}

static struct perf_segment generated_code(struct perf_machine *machine, uint32_t pid) {
    char path[sizeof "/tmp/perf-4294967295.map"];
    snprintf(path, sizeof path, "/tmp/perf-%" PRIu32 ".map", pid);
    return (struct perf_segment){
        {.limit = UINT64_MAX, .path = builder_add_text(machine->code.builder, path), .pid = pid},
        FRAME_JIT,
        0};
}

static void map_user(struct perf_machine *machine, struct perf_thread *thread,
                     struct mapping mapping, uint64_t device, bool is_executable) {
    const struct span path = builder_string(machine->code.builder, mapping.path);
    const struct span file = span_basename(path);
    if (span_starts_with(file, "jit-") && span_ends_with(file, ".dump")) {
        const uint32_t id =
            perf_code_add_segment(&machine->code, generated_code(machine, mapping.pid), 0);
        machine->code.segments.items[id].mapping.symbols_path = mapping.path;
    }
    fill_build_id(machine, &mapping);
    struct perf_segment segment = {mapping, perf_binary_is_jit(path) ? FRAME_JIT : FRAME_PLAIN, 0};
    if (is_executable && is_anonymous(path)) {
        segment = generated_code(machine, mapping.pid);
        mapping.path = segment.mapping.path;
        device = 0;
    }
    struct perf_map map = {.start = mapping.start, .limit = mapping.limit};
    if (is_executable)
        map.loaded =
            intern_get(&machine->loaded, intern(&machine->loaded, &mapping, sizeof mapping));
    add_map(machine, &thread->leader->space, map, segment, device);
}

/* Returns the file's device. */
static uint64_t take_file_identity(const struct perf_machine *machine, struct perf_record *record,
                                   struct mapping *mapping) {
    struct perf_cursor identity = record->body;
    identity.rest = perf_take(&record->body, FILE_IDENTITY_BYTES, 1);
    perf_take(&record->body, 2, sizeof(uint32_t)); /* protection and flags */
    if (record->misc & MISC_HAS_BUILD_ID && identity.rest.length) {
        mapping->build_id = perf_preamble_spell_build_id(
            machine->preamble,
            span_head(span_from(identity.rest, 4), (unsigned char)identity.rest.data[0]));
        return 0;
    }
    const uint64_t device = perf_take_u64(&identity);
    mapping->inode = perf_take_u64(&identity);
    mapping->generation = (uint32_t)perf_take_u64(&identity);
    return device;
}

bool perf_machine_map(struct perf_machine *machine, struct perf_record record) {
    struct mapping mapping = {.pid = perf_take_u32(&record.body)};
    const uint32_t tid = perf_take_u32(&record.body);
    mapping.start = perf_take_u64(&record.body);
    mapping.limit = take_limit(&record.body, mapping.start);
    mapping.file_offset = perf_take_u64(&record.body);
    const uint64_t device =
        record.type == RECORD_MMAP2 ? take_file_identity(machine, &record, &mapping) : 0;
    if (record.body.has_overrun)
        return false;
    mapping.path = builder_add_string(machine->code.builder, perf_unpadded(record.body.rest));
    const enum perf_mode mode = perf_record_mode(&record);
    if (mode == MODE_KERNEL)
        map_kernel(machine, mapping);
    else if (mode != MODE_GUEST_KERNEL && mode != MODE_GUEST_USER)
        map_user(machine, perf_machine_thread(machine, mapping.pid, tid), mapping, device,
                 !(record.misc & MISC_NOT_EXECUTABLE));
    return true;
}

bool perf_machine_add_kernel_symbol(struct perf_machine *machine, struct perf_record record) {
    struct mapping mapping = {.start = perf_take_u64(&record.body)};
    mapping.limit = mapping.start + perf_take_u32(&record.body);
    perf_take_u16(&record.body); /* its kind */
    const bool is_removed = perf_take_u16(&record.body) & SYMBOL_REMOVED;
    if (record.body.has_overrun || is_removed)
        return !record.body.has_overrun;
    mapping.path = builder_add_string(machine->code.builder, perf_unpadded(record.body.rest));
    add_map(machine, &machine->kernel,
            (struct perf_map){.start = mapping.start, .limit = mapping.limit},
            (struct perf_segment){mapping, FRAME_KERNEL, mapping.path}, 0);
    return true;
}

uint32_t perf_machine_stray_place(struct perf_machine *machine, enum perf_mode mode,
                                  uint64_t address) {
    struct builder *builder = machine->code.builder;
    struct mapping mapping = {0};
    if (mode == MODE_GUEST_KERNEL) {
        mapping.path = builder_add_text(builder, "[guest.kernel.kallsyms]");
    } else if (mode == MODE_KERNEL && !machine->knows_kernel) {
        mapping = (struct mapping){.limit = UINT64_MAX,
                                   .path = builder_add_text(builder, KERNEL_PATH "_text")};
        mapping = kernel_segment(machine, mapping).mapping;
    }
    const bool is_kernel = mode == MODE_KERNEL || mode == MODE_GUEST_KERNEL;
    return perf_code_place_of_frame(
        &machine->code,
        (struct frame){.address = address,
                       .mapping = mapping.path ? builder_add_mapping(builder, mapping) : 0,
                       .kind = is_kernel ? FRAME_KERNEL : FRAME_PLAIN});
}

void perf_machine_release(struct perf_machine *machine) {
    for (size_t i = 0; i < machine->threads.count; i++) {
        perf_space_release(machine->threads.items[i]->space);
        free(machine->threads.items[i]);
    }
    VECTOR_RELEASE(machine->threads);
    word_map_release(&machine->thread_of_tid);
    perf_space_release(machine->kernel);
    intern_release(&machine->loaded);
    perf_code_release(&machine->code);
}
