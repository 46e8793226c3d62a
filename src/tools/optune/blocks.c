#include "tools/optune/blocks.h"

#include <errno.h>

#include "base/cursor.h"
#include "base/texts.h"

enum { HEADER_BYTES = 12, PATH_BYTES = 4096, ALIGNMENT = 4, FILLER = 0x5A, MOST_BLOCKS = 16384 };

struct header {
    uint64_t size; /* of the payload and its padding */
    uint8_t type, padding, version, reserved;
};

struct container {
    const char *path;
    int descriptor;
    uint64_t size;
    diagnostic_list *diagnostics;
};

const char *block_name(unsigned type)
{
    static const char *const NAMES[] = {[BLOCK_SOURCE] = "source",
                                        [BLOCK_TIMELINE] = "timeline",
                                        [BLOCK_LINES] = "lines",
                                        [BLOCK_INSTRUCTIONS] = "instructions",
                                        [BLOCK_BASIC] = "basic_info",
                                        [BLOCK_LOAD_CHART] = "load_chart",
                                        [BLOCK_LOAD_TABLE] = "load_table",
                                        [BLOCK_MEMORY_MAP] = "memory_map",
                                        [BLOCK_MEMORY_TABLES] = "memory_tables",
                                        [BLOCK_CORE_LOAD] = "core_load",
                                        [BLOCK_ROOFLINE] = "roofline",
                                        [BLOCK_CACHE] = "cache_lines",
                                        [BLOCK_STALLS] = "stall_reasons"};
    return type < COUNT_OF(NAMES) ? NAMES[type] : NULL;
}

void diagnose_at(diagnostic_list *list, enum severity severity, const char *file, int64_t offset,
                 const char *cause)
{
    for (uint32_t i = list->count; i-- && list->at[i].file == file;) {
        if (same_text(list->at[i].cause, cause)) {
            list->at[i].count++;
            return;
        }
    }
    array_push(list, (struct diagnostic){severity, file, offset, 1, cause});
}

static struct header decode_header(const char *bytes)
{
    struct cursor in = {(const uint8_t *)bytes, HEADER_BYTES};
    struct header header;
    header.size = read_u64(&in);
    header.type = read_u8(&in);
    header.padding = read_u8(&in);
    header.version = read_u8(&in);
    header.reserved = read_u8(&in);
    return header;
}

static bool is_possible(struct header header)
{
    return header.size >> 40 == 0 && header.padding < ALIGNMENT && header.padding <= header.size &&
           (header.type || header.reserved == FILLER);
}

/* Text never looks like this, since it has no NULs. */
static bool is_sure(struct header header)
{
    return header.reserved == FILLER && is_possible(header) && block_name(header.type) &&
           header.size % ALIGNMENT == 0;
}

bool starts_with_block(const char *bytes, size_t size)
{
    if (size <= HEADER_BYTES)
        return false;
    struct header header = decode_header(bytes);
    return is_sure(header) || (is_possible(header) && block_name(header.type) &&
                               bytes[HEADER_BYTES] == (header.type == BLOCK_SOURCE ? '/' : '{'));
}

static bool read_header(const struct container *file, uint64_t offset, struct header *header)
{
    char bytes[HEADER_BYTES];
    if (read_at(file->descriptor, bytes, sizeof bytes, offset) != sizeof bytes)
        return false;
    *header = decode_header(bytes);
    return is_possible(*header);
}

/* The file's size if there is none. */
static uint64_t next_sure_header(const struct container *file, uint64_t offset)
{
    char bytes[16 << 10];
    for (ssize_t got;
         (got = read_at(file->descriptor, bytes, sizeof bytes, offset)) >= HEADER_BYTES;
         offset += (uint64_t)got - HEADER_BYTES + 1) {
        scope_report(0, 0);
        for (size_t i = 0; i + HEADER_BYTES <= (size_t)got; i++)
            if (bytes[i + HEADER_BYTES - 1] == FILLER && is_sure(decode_header(bytes + i)))
                return MIN(offset + i, file->size);
    }
    return file->size;
}

static const char *read_source_path(const struct container *file, uint64_t offset)
{
    char path[PATH_BYTES];
    ssize_t got = read_at(file->descriptor, path, sizeof path, offset);
    return format_text("%.*s", (int)MAX(got, 0), path);
}

/* Returns where the block ends. */
static uint64_t add_block(const struct container *file, uint64_t offset, struct header header,
                          block_list *blocks)
{
    uint64_t body = offset + HEADER_BYTES;
    uint64_t start = body + (header.type == BLOCK_SOURCE ? PATH_BYTES : 0);
    uint64_t end = start + header.size, payload_end = end - header.padding;
    struct header following;
    if (end != file->size && !read_header(file, end, &following)) {
        uint64_t next = next_sure_header(file, body);
        end = MIN(end, next);
    }
    struct bin_block block = {.type = header.type, .cut = end < payload_end};
    block.payload = (struct extent){file->path, start, MAX(MIN(end, payload_end), start) - start};
    if (header.type == BLOCK_SOURCE)
        block.source_path = read_source_path(file, body);
    array_push(blocks, block);
    const char *name = block_name(header.type);
    if (block.cut)
        diagnose_at(file->diagnostics, SEVERITY_WARNING, file->path, (int64_t)offset,
                    format_text("block %u (%s) is cut short; the rest of it is missing",
                                header.type, name ? name : "unknown"));
    else if (!name)
        diagnose_at(file->diagnostics, SEVERITY_NOTE, file->path, (int64_t)offset,
                    format_text("a block of unknown type %u is skipped", header.type));
    return end;
}

block_list list_blocks(const char *path, diagnostic_list *diagnostics)
{
    block_list blocks = {0};
    struct container file = {.path = path, .diagnostics = diagnostics};
    file.descriptor = open_regular(path, &file.size);
    if (file.descriptor < 0 || !file.size)
        diagnose(diagnostics, SEVERITY_WARNING, path,
                 file.descriptor < 0 ? file_problem(errno) : "empty");
    struct cleanup closing;
    cleanup_push(&closing, close_descriptor, &file.descriptor);
    for (uint64_t offset = 0; offset < file.size;) {
        struct header header;
        if (blocks.count == MOST_BLOCKS) {
            diagnose_at(diagnostics, SEVERITY_WARNING, path, (int64_t)offset,
                        "more blocks than the limit of 16384; later ones are skipped");
            break;
        }
        if (read_header(&file, offset, &header)) {
            offset = add_block(&file, offset, header, &blocks);
        } else {
            diagnose_at(diagnostics, SEVERITY_WARNING, path, (int64_t)offset,
                        "no valid block header; the bytes up to the next one are skipped");
            offset = next_sure_header(&file, offset + 1);
        }
    }
    cleanup_pop(&closing);
    return blocks;
}
