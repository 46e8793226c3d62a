/* The files of `msprof op`. Those below "blocks" are first packed into a visualize_data.bin, with
 * the type that their name starts with, so that a change of length leaves the framing whole.
 * The file "source" follows them as it is. */
#include <endian.h>

#include "base/number.h"
#include "io/single_file.h"
#include "target.h"
#include "tools/optune/tuning.h"

enum { UNPACK = 1, DURATIONS = 2, LARGEST_BLOCK = 1 << 20 };

static void pack_blocks(const char *folder)
{
    const char *blocks = path_join(folder, "blocks");
    struct buffer bin = {0}, payload = {0};
    name_list names = {0};
    list_folder(blocks, false, &names);
    array_each (name, &names) {
        const char *rest = *name;
        uint64_t type;
        if (!scan_unsigned(&rest, &type) ||
            read_small_file(path_join(blocks, *name), LARGEST_BLOCK, &payload))
            continue;
        uint64_t padding = -payload.size % 4, size = htole64(payload.size + padding);
        put_bytes(&bin, &size, sizeof size);
        put_bytes(&bin, (uint8_t[]){(uint8_t)type, (uint8_t)padding, 0x5A, 0x5A}, 4);
        put_bytes(&bin, buffer_text(&payload), payload.size);
        put_bytes(&bin, "\0\0\0", padding);
    }
    struct buffer source = {0};
    if (!read_small_file(path_join(folder, "source"), LARGEST_BLOCK, &source))
        put_bytes(&bin, buffer_text(&source), source.size);
    if (bin.size)
        write_file(path_join(folder, "visualize_data.bin"), &bin, &(diagnostic_list){0});
}

void fuzz_operator(const struct trial *trial)
{
    pack_blocks(trial->in);
    struct tuning tuning = read_tuning(trial->in, READ_FOR_PAGE);
    require(tuning.operators.count || diagnostics_reach(&tuning.diagnostics, SEVERITY_ERROR),
            "a refusal says why");
    array_each (op, &tuning.operators) {
        struct answer answer = {.verdict = (*op)->verdict};
        for (size_t i = 0; i < TABLE_COUNT; i++)
            if ((*op)->tables[i])
                array_push(&answer.tables, (*op)->tables[i]);
        render_answer(&answer);
    }
    if (trial->options & UNPACK)
        unpack_tuning(&tuning, trial->out, &tuning.diagnostics);
    if (trial->options & DURATIONS)
        read_tuning(trial->in, READ_DURATION);
}
