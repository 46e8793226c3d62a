/* The files of `msprof op`. Those whose name is a number are first packed into a
 * visualize_data.bin as blocks of that type, so that a change of length leaves the framing whole.
 * The file "source" follows them as it is. */
#include <endian.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/single_file.h"
#include "target.h"
#include "tools/optune/tuning.h"

enum { UNPACK = 1, DURATIONS = 2 };

/* Gives the path to read. */
static const char *pack_blocks(const struct trial *trial)
{
    struct buffer bin = {0};
    for (size_t i = 0; i < trial->bundle->count; i++) {
        struct bytes path = trial->bundle->files[i].path,
                     payload = trial->bundle->files[i].contents;
        const char *name = format_text("%.*s", (int)path.size, path.at);
        uint64_t type, padding = -payload.size % 4, size = htole64(payload.size + padding);
        if (same_text(name, "source"))
            put_bytes(&bin, payload.at, payload.size);
        if (!scan_unsigned(&name, &type))
            continue;
        put_bytes(&bin, &size, sizeof size);
        put_bytes(&bin, (uint8_t[]){(uint8_t)type, (uint8_t)padding, 0x5A, 0x5A}, 4);
        put_bytes(&bin, payload.at, payload.size);
        put_bytes(&bin, "\0\0\0", padding);
    }
    if (!bin.size)
        return trial->in;
    const char *packed = path_join(trial->out, "visualize_data.bin");
    write_file(packed, &bin, &(diagnostic_list){0});
    return packed;
}

void fuzz_operator(const struct trial *trial)
{
    const char *path = pack_blocks(trial);
    struct tuning tuning = read_tuning(path, READ_FOR_PAGE);
    require(tuning.operators.count || diagnostics_reach(&tuning.diagnostics, SEVERITY_ERROR),
            "a refusal says why");
    if (!trial->is_deep)
        return;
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
        read_tuning(path, READ_DURATION);
}
