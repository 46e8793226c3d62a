#include "base/parallel.h"
#include "read/decode/division/dividing.h"

enum { BLOCKS_A_JOB = 64 };

void run_scan(struct scan *scan)
{
    const struct blocked_stream *file = &scan->stream->file;
    struct block_reader reader = {.stream = file};
    scan->finder.division = scan->dividing->division;
    begin_blocks(&reader);
    for (uint32_t block = scan->blocks.first;
         block <= scan->blocks.last && block < file->blocks.count && !scan->dividing->obstacle;
         block++) {
        const uint8_t *bytes = read_block(&reader, block);
        if (bytes)
            scan->take(scan, block, (struct cursor){bytes, file->blocks.at[block].bytes});
        else
            scan->dividing->obstacle = DAMAGED;
    }
    end_blocks(&reader);
    memory_release(scan->finder.lanes);
}

void add_scans(scan_list *scans, struct scan scan)
{
    for (uint32_t first = 0; first < scan.stream->file.blocks.count; first += BLOCKS_A_JOB) {
        scan.blocks = (struct index_range){first, first + BLOCKS_A_JOB - 1};
        array_push(scans, scan);
    }
}

static void run_listed_scan(void *scans, size_t index)
{
    run_scan(&((scan_list *)scans)->at[index]);
}

void run_scans(scan_list *scans)
{
    parallel_for(scans->count, run_listed_scan, scans);
}
