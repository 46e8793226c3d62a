/* What is known about one operator: its basic facts, a verdict, and the tables of its views. */
#pragma once

#include "base/table.h"
#include "tools/optune/blocks.h"
#include "tools/optune/inputs.h"

enum view { VIEW_DETAILS, VIEW_TIMELINE, VIEW_SOURCE, VIEW_CACHE, VIEW_COUNT };

extern const char *const VIEW_NAMES[VIEW_COUNT];

/* In the order in which they are shown, view after view. */
enum operator_table {
    TABLE_LOAD,
    TABLE_MEMORY,
    TABLE_IMBALANCE,
    TABLE_ROOFLINE,
    TABLE_ADVICE,
    TABLE_BLOCK_DURATIONS,
    TABLE_BLOCK_LOAD,
    TABLE_BLOCK_MEMORY,
    TABLE_BLOCK_COUNTERS,
    TABLE_CORE_COUNTERS,
    TABLE_PIPES,
    TABLE_CORES,
    TABLE_LONGEST,
    TABLE_WAITS,
    TABLE_TIME_BY_INSTRUCTION,
    TABLE_LINES,
    TABLE_FUNCTIONS,
    TABLE_INSTRUCTIONS,
    TABLE_STALLS,
    TABLE_CACHE,
    TABLE_CACHE_LINES,
    TABLE_L2,
    TABLE_ACTIVITY, /* this and the next are for the page alone */
    TABLE_LISTING,
    TABLE_COUNT
};

/* Where a timeline's events are, so that they can be written out again. */
struct trace_text {
    struct extent whole, events;
    const char *core; /* if the file holds a single one */
    double schema_version;
    bool importable; /* intact, and marked as Insight needs it */
};

typedef ARRAY(struct trace_text) trace_text_list;

/* A text that is not known is NULL, and such a number is NAN. */
struct tuned_operator {
    struct operator_files files;
    const char *name, *soc, *type, *bottleneck, *stored_bottleneck;
    const char *no_roofline; /* why it has none, in sentences */
    const char *label;       /* the name, with its place if another operator has the same */
    double duration_us, block_dim, mix_block_dim, device_id, pid, frequency, rated_frequency;
    double timeline_start_us, timeline_duration_us;
    const char *slowest_core, *cost_unit; /* of the timeline, and of the source view's ranking */
    bool has_view[VIEW_COUNT];
    name_list verdict;
    struct table *tables[TABLE_COUNT];
    block_list blocks;
    trace_text_list traces;
    diagnostic_list diagnostics;
    struct interner names;
    size_t name_bytes;
    bool limit_reported[TABLE_COUNT];
};

struct tuned_operator *operator_create(const struct operator_files *files);
bool table_in_view(enum operator_table table, enum view view);

/* The rest is for the readers of the views. */

enum { MOST_ROWS = 100000 };

/* A lasting copy. Equal texts have the same address. */
const char *keep_bytes(struct tuned_operator *op, const char *text, size_t size);
const char *keep_text(struct tuned_operator *op, const char *text);
/* The same, but NULL for an empty text. */
const char *keep_known(struct tuned_operator *op, const char *text);
/* As keep_known, and releases the text. */
const char *keep_made(struct tuned_operator *op, char *text);
/* As keep_known, with room for a call stack or a mangled name. */
const char *keep_long(struct tuned_operator *op, const char *text);
/* Says, once, that the table lacks rows. */
void note_row_limit(struct tuned_operator *op, enum operator_table table);
/* The table, or NULL if it has MOST_ROWS. */
struct table *table_with_room(struct tuned_operator *op, enum operator_table table);
/* Streams each block of the type, and reports what is wrong with it. */
void read_blocks(struct tuned_operator *op, enum block_type type, const struct taker *takers,
                 void *context);
void report_stream(struct tuned_operator *op, const struct bin_block *block,
                   const struct stream_result *result);

/* N/A for NAN. */
void add_count(struct table *table, double value);
/* A whole number as one, and any other with six decimals. */
void add_number(struct table *table, double value);
void add_percent(struct table *table, double part, double whole);
/* A sum in which NAN stands for nothing. */
void accumulate(double *sum, double value);

/* Keeps the `most` first of an array that would otherwise grow with the input. */
#define keep_first(array, before, most)                                                            \
    do {                                                                                           \
        array_sort(array, before);                                                                 \
        (array)->count = MIN((array)->count, most);                                                \
    } while (0)

/* The readers of the four views. Each fills its tables and adds its sentences to the verdict. */
struct kernel_timeline;

/* Sets the name, soc and duration, among others. Only `whole` goes on to the other blocks. */
void read_details(struct tuned_operator *op, bool whole);
/* From the first form of it that is intact. NULL if there is none. Sets a duration that is not
 * known yet. */
const struct kernel_timeline *read_timeline(struct tuned_operator *op);
/* Without blocks of its own, it uses the call stacks of the timeline, which may be NULL. */
void read_source_view(struct tuned_operator *op, const struct kernel_timeline *timeline,
                      bool with_listing);
/* After read_source_view, whose instructions tell where a miss comes from. */
void read_cache(struct tuned_operator *op);
