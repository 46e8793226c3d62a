#include "tools/optune/operator.h"

#include <math.h>

/* A name may be repeated in every row, so its length bounds the size of the output. */
enum {
    LONGEST_NAME = 1024,
    LONGEST_TEXT = 16 << 10,
    MOST_NAME_BYTES = 48 << 20,
    BYTES_AN_ENTRY = 64
};

const char *const VIEW_NAMES[VIEW_COUNT] = {"details", "timeline", "source", "cache"};

#define RUNS "instruction,core,pipe,start_us,duration_us,address,location,detail"
#define COSTS "share_percent,cycles,samples,time_us,executed,stall_cycles,bytes"

static const struct {
    const char *name, *title, *columns;
} TABLES[TABLE_COUNT] = {
    [TABLE_LOAD] = {"load", "Load of each compute unit and pipe, over the blocks",
                    "core,unit,mean_percent,least_percent,most_percent"},
    [TABLE_MEMORY] = {"memory", "Memory paths, over the blocks",
                      "route,requests,mean_gb_per_s,most_gb_per_s,of_peak_percent"},
    [TABLE_IMBALANCE] = {"imbalance", "Imbalance between cores",
                         "core_type,measure,cores,least,mean,most,worst_block,worst_core,"
                         "off_mean_percent"},
    [TABLE_ROOFLINE] = {"roofline", "Roofline, nearest to its roof first",
                        "chart,route,ops_per_byte,tera_ops_per_s,roof_tera_ops_per_s,ratio,"
                        "stored_ratio,limit,bandwidth_tb_per_s,peak_tera_ops_per_s,compute"},
    [TABLE_ADVICE] = {"advice", "Advice stored in the file", "times,advice"},
    [TABLE_BLOCK_DURATIONS] = {"block_durations", NULL, "block,core,duration_us"},
    [TABLE_BLOCK_LOAD] = {"block_load", NULL, "block,core,measure,value,unit,cycles"},
    [TABLE_BLOCK_MEMORY] = {"block_memory", NULL,
                            "block,route,requests,bandwidth_gb_per_s,of_peak_percent"},
    [TABLE_BLOCK_COUNTERS] = {"block_counters", NULL, "block,table,row,column,value"},
    [TABLE_CORE_COUNTERS] = {"core_counters", NULL, "block,core,cycles,bytes,l2_hit_percent"},
    [TABLE_PIPES] = {"pipes", "Pipes",
                     "core,pipe,instructions,busy_us,busy_percent,overlap_us,alone_us,wait_us"},
    [TABLE_CORES] = {"cores", "Cores",
                     "core,start_us,duration_us,busy_us,overlap_us,idle_us,busiest_pipe"},
    [TABLE_LONGEST] = {"longest", "Longest instructions", RUNS},
    [TABLE_WAITS] = {"waits", "Longest waits", RUNS},
    [TABLE_TIME_BY_INSTRUCTION] =
        {"time_by_instruction", "Time by instruction, over all cores",
         "instruction,address,pipe,executed,total_us,longest_us,location"},
    [TABLE_LINES] = {"lines", "Hot lines", "file,line," COSTS ",l2_hit_percent,registers,text"},
    [TABLE_FUNCTIONS] = {"functions", "Hot functions", "function,file,line," COSTS},
    [TABLE_INSTRUCTIONS] = {"instructions", "Hot instructions",
                            "address,pipe,instruction," COSTS
                            ",l2_hit_percent,registers,vector_use_percent,ub_read_conflicts,"
                            "ub_write_conflicts,location,text"},
    [TABLE_STALLS] = {"stalls", "Stall reasons", "reason,samples,share_percent"},
    [TABLE_CACHE] = {"cache", "L2 cache lines", "lines,lines_used,hits,misses,hit_percent"},
    [TABLE_CACHE_LINES] = {"cache_lines", "Cache lines with the most misses",
                           "line,hits,misses,hit_percent,missing_addresses,location"},
    [TABLE_L2] = {"l2", "L2 counters of each block", "block,hits,misses,hit_percent"},
    [TABLE_ACTIVITY] = {"activity", "Pipes over time", "core,pipe,busy,waiting"},
    [TABLE_LISTING] = {"listing", "Annotated source", "file,line,cost,share_percent,text"},
};

struct tuned_operator *operator_create(const struct operator_files *files)
{
    struct tuned_operator *op = memory_zeroed(1, sizeof *op);
    op->files = *files;
    op->duration_us = op->block_dim = op->mix_block_dim = op->device_id = op->pid = op->frequency =
        op->rated_frequency = NAN;
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        op->tables[i] = table_create(TABLES[i].name, TABLES[i].columns);
        op->tables[i]->title = TABLES[i].title;
    }
    return op;
}

bool table_in_view(enum operator_table table, enum view view)
{
    static const enum operator_table FIRST[] = {
        [VIEW_DETAILS] = TABLE_LOAD, [VIEW_TIMELINE] = TABLE_PIPES, [VIEW_SOURCE] = TABLE_LINES,
        [VIEW_CACHE] = TABLE_CACHE,  [VIEW_COUNT] = TABLE_ACTIVITY, TABLE_COUNT};
    /* The counters are there without the cache-line block too. */
    return (table >= FIRST[view] && table < FIRST[view + 1]) ||
           (table == TABLE_L2 && view == VIEW_DETAILS);
}

const char *keep_bytes(struct tuned_operator *op, const char *text, size_t size)
{
    uint32_t id = find_interned(&op->names, text, size);
    if (id != NO_INDEX)
        return interned(&op->names, id);
    if (op->name_bytes < MOST_NAME_BYTES) {
        op->name_bytes += size + BYTES_AN_ENTRY;
        if (op->name_bytes >= MOST_NAME_BYTES)
            diagnose(&op->diagnostics, SEVERITY_WARNING, op->files.path,
                     "more distinct names than the limit of 48 MiB; later ones are \"(other)\"");
        return interned(&op->names, intern(&op->names, text, size));
    }
    return "(other)";
}

const char *keep_text(struct tuned_operator *op, const char *text)
{
    return keep_bytes(op, text, strnlen(text, LONGEST_NAME));
}

const char *keep_long(struct tuned_operator *op, const char *text)
{
    return *text ? keep_bytes(op, text, strnlen(text, LONGEST_TEXT)) : NULL;
}

const char *keep_known(struct tuned_operator *op, const char *text)
{
    return *text ? keep_text(op, text) : NULL;
}

const char *keep_made(struct tuned_operator *op, char *text)
{
    const char *kept = keep_known(op, text);
    memory_release(text);
    return kept;
}

void note_row_limit(struct tuned_operator *op, enum operator_table table)
{
    if (!op->limit_reported[table])
        diagnose_format(&op->diagnostics, SEVERITY_NOTE, op->files.path,
                        "the table %s is limited to %d rows", TABLES[table].name, MOST_ROWS);
    op->limit_reported[table] = true;
}

struct table *table_with_room(struct tuned_operator *op, enum operator_table table)
{
    if (table_rows(op->tables[table]) < MOST_ROWS)
        return op->tables[table];
    note_row_limit(op, table);
    return NULL;
}

void report_stream(struct tuned_operator *op, const struct bin_block *block,
                   const struct stream_result *result)
{
    if (!result->problem || (block && block->cut)) /* which has been said */
        return;
    const char *place =
        block ? format_text("block %u (%s): ", block->type, block_name(block->type)) : "";
    diagnose_at(&op->diagnostics, SEVERITY_WARNING, result->elements.path,
                (int64_t)result->problem_offset,
                format_text("%s%s; only what comes before is read", place, result->problem));
}

void read_blocks(struct tuned_operator *op, enum block_type type, const struct taker *takers,
                 void *context)
{
    array_each (block, &op->blocks) {
        if (block->type != type)
            continue;
        struct stream_result result = stream_json(block->payload, takers, context);
        report_stream(op, block, &result);
    }
}

void add_count(struct table *table, double value)
{
    if (fabs(value) < 0x1p62)
        add_integer(table, llround(value));
    else
        add_real(table, value, 1);
}

void add_number(struct table *table, double value)
{
    if (value == trunc(value))
        add_count(table, value);
    else
        add_real(table, value, 6);
}

void add_percent(struct table *table, double part, double whole)
{
    add_real(table, whole > 0 ? 100 * part / whole : NAN, 2);
}

void accumulate(double *sum, double value)
{
    if (!isnan(value))
        *sum = isnan(*sum) ? value : *sum + value;
}
