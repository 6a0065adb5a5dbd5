/* Makes an export of DeepFlow, and does the least that any reader of one must.
 *
 *   bench_deepflow_cells export CELLS <FOLDED >TSV   one row for each line of folded stacks; CELLS
 *                                                    gets the same cells, each after its length
 *   bench_deepflow_cells decompress CELLS            decompresses each of them once
 */
#include "formats/io/file_stream.h"
#include "formats/io/input.h"
#include "model/limits.h"

#include <stdio.h>
#include <time.h>
#include <zstd.h>

enum { ROWS_PER_SECOND = 300, SERVICES = 20, PROCESSES = 200, FIRST_TIME = 1700000000 };

static void print_escaped(struct span cell) {
    static const char special[] = "\0\b\t\n\f\r'\\";
    static const char letters[] = "0btnfr'\\";
    for (size_t i = 0; i < cell.length; i++) {
        const char *found = memchr(special, cell.data[i], sizeof special - 1);
        if (found)
            putchar_unlocked('\\');
        putchar_unlocked(found ? letters[found - special] : cell.data[i]);
    }
}

static void print_row(uint64_t row, struct span cell, struct span count) {
    const time_t seconds = FIRST_TIME + (time_t)(row / ROWS_PER_SECOND);
    const unsigned process = (unsigned)(row * 7919 % PROCESSES);
    const unsigned service = process % SERVICES;
    struct tm fields;
    char clock[32];
    strftime(clock, sizeof clock, "%F %T", gmtime_r(&seconds, &fields));
    printf("%s\tservice-%u\t", clock, service);
    print_escaped(cell);
    printf(
        "\t%.*s0000\tmicroseconds\ton-cpu\teBPF\t['app_service','profile_language_type','trace_id',"
        "'span_name','app_instance']\t['service-%u','eBPF','','','service-%u']\tzstd\t%u\t%u\n",
        SPAN_QUOTE(count), service, service, 1000 + process, 1 + process % 7);
}

static bool write_export(struct input *folded, const char *cells_path) {
    FILE *cells = fopen(cells_path, "wbe");
    if (!cells)
        return false;
    ZSTD_CCtx *zstd = ZSTD_createCCtx();
    struct buffer cell = {0};
    puts("time\tapp_service\tprofile_location_str\tprofile_value\tprofile_value_unit\t"
         "profile_event_type\tprofile_language_type\ttag_names\ttag_values\tcompression_algo\t"
         "process_id\tagent_id");
    for (struct span line; input_line(folded, &line);) {
        const struct span stack = span_head(line, span_find_last(line, ' '));
        const size_t room = ZSTD_compressBound(stack.length);
        char *bytes = buffer_reserve(&cell, room);
        const uint32_t length = (uint32_t)ZSTD_compressCCtx(zstd, bytes, room, stack.data,
                                                            stack.length, ZSTD_CLEVEL_DEFAULT);
        fwrite(&length, sizeof length, 1, cells);
        fwrite(bytes, 1, length, cells);
        print_row(folded->line_number, (struct span){bytes, length},
                  span_from(line, stack.length + 1));
    }
    buffer_release(&cell);
    ZSTD_freeCCtx(zstd);
    return fclose(cells) == 0;
}

static bool decompress_cells(struct input *cells) {
    ZSTD_DCtx *zstd = ZSTD_createDCtx();
    char *text = allocate(LIMIT_RECORD_BYTES, 1);
    bool ok = true;
    for (uint32_t length = 0; ok && input_need(cells, sizeof length);) {
        memcpy(&length, cells->unread.data, sizeof length);
        input_consume(cells, sizeof length);
        ok = input_need(cells, length) &&
             !ZSTD_isError(
                 ZSTD_decompressDCtx(zstd, text, LIMIT_RECORD_BYTES, cells->unread.data, length));
        input_consume(cells, ok ? length : 0);
    }
    free(text);
    ZSTD_freeDCtx(zstd);
    return ok;
}

int main(int count, char **arguments) {
    if (count != 3) {
        fputs("usage: bench_deepflow_cells export|decompress CELLS\n", stderr);
        return 2;
    }
    const bool is_export = strcmp(arguments[1], "export") == 0;
    struct load_monitor monitor = {0};
    struct error error = {"cannot write or decompress the cells"};
    struct stream *stream = file_stream_open(is_export ? "-" : arguments[2], &monitor, &error);
    struct input *input = stream ? input_new(stream) : NULL;
    const bool ok = input &&
                    (is_export ? write_export(input, arguments[2]) : decompress_cells(input)) &&
                    !input->failed;
    if (!ok)
        fprintf(stderr, "%s\n", error.text);
    input_free(input);
    return !ok;
}
