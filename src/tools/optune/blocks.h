/* visualize_data.bin: typed blocks back to back, with no magic number and no index. */
#pragma once

#include "base/diagnostics.h"
#include "io/json_stream.h"

enum block_type {
    BLOCK_SOURCE = 1,
    BLOCK_TIMELINE = 2,
    BLOCK_LINES = 3,
    BLOCK_INSTRUCTIONS = 4,
    BLOCK_BASIC = 5,
    BLOCK_LOAD_CHART = 6,
    BLOCK_LOAD_TABLE = 7,
    BLOCK_MEMORY_MAP = 8,
    BLOCK_MEMORY_TABLES = 9,
    BLOCK_CORE_LOAD = 12,
    BLOCK_ROOFLINE = 13,
    BLOCK_CACHE = 14,
    BLOCK_STALLS = 15,
};

struct bin_block {
    uint8_t type;
    bool cut;
    struct extent payload;   /* what is there of it, without padding */
    const char *source_path; /* of a BLOCK_SOURCE */
};

typedef ARRAY(struct bin_block) block_list;

/* NULL for a type that is not read. */
const char *block_name(unsigned type);
/* Whether a file that starts with these bytes is surely made of blocks. */
bool starts_with_block(const char *bytes, size_t size);
/* After a damaged header or a block that is cut, it goes on at the next sure header. */
block_list list_blocks(const char *path, diagnostic_list *diagnostics);

/* As diagnose, but with a place, and counting a cause that the file has had before. */
void diagnose_at(diagnostic_list *list, enum severity severity, const char *file, int64_t offset,
                 const char *cause);
