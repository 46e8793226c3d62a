/* The source view: the costs of lines, functions and instructions, beside the source text. */
#include <math.h>

#include "base/sort.h"
#include "base/texts.h"
#include "io/lines.h"
#include "tools/optune/costs.h"
#include "tools/optune/functions.h"

enum { MOST_SOURCE_BYTES = 8 << 20, LONGEST_LINE = 300, MOST_LISTED_LINES = 50000 };

typedef ARRAY(struct hot_spot *) spot_references;

struct source_file {
    const char *path;
    const struct bin_block *block; /* NULL if the text is not there */
    spot_references lines, instructions;
};

struct source_view {
    struct tuned_operator *op;
    struct costs costs;
    enum measure ranking;
    hot_spot_list functions;
    ARRAY(struct source_file) files; /* that with the hottest line first */
    struct map file_places;          /* by the address of the kept path */
};

static struct source_file *file_of(struct source_view *source, const char *path)
{
    return map_element(&source->file_places, (uintptr_t)path, &source->files,
                       (struct source_file){.path = path});
}

static void load_text(struct tuned_operator *op, const struct bin_block *block, struct buffer *text)
{
    struct extent payload = block->payload;
    if (payload.size > MOST_SOURCE_BYTES)
        diagnose_at(&op->diagnostics, SEVERITY_NOTE, payload.path, (int64_t)payload.offset,
                    "only the first 8 MiB of a source file are shown");
    payload.size = MIN(payload.size, MOST_SOURCE_BYTES);
    const char *problem = read_whole(payload, 0, text);
    if (problem)
        diagnose_at(&op->diagnostics, SEVERITY_WARNING, payload.path, (int64_t)payload.offset,
                    problem);
}

static const char *keep_clipped(struct tuned_operator *op, struct bytes text)
{
    size_t size = MIN(text.size, LONGEST_LINE);
    while (size && size < text.size && (text.at[size] & 0xC0) == 0x80) /* inside a character */
        size--;
    return keep_bytes(op, text.at, size);
}

DEFINE_ORDER(line_before, struct hot_spot *, (*a)->line < (*b)->line)

static void attach_text(struct tuned_operator *op, spot_references *spots, const char *text)
{
    struct line_cutter in = lines_of(text);
    struct bytes line = {0};
    array_sort(spots, line_before);
    array_each (spot, spots) {
        while (in.number < (*spot)->line && cut_line(&in, true, &line))
            for (; line.size && (*line.at == ' ' || *line.at == '\t'); line.size--)
                line.at++;
        (*spot)->text = line.at && in.number == (*spot)->line ? keep_clipped(op, line) : NULL;
    }
}

static void add_functions(struct source_view *source, const struct source_file *file,
                          const char *text)
{
    function_list functions = find_functions(text);
    uint32_t next = 0;
    array_each (function, &functions) {
        struct hot_spot spot = {
            .cost = no_cost(), .file = file->path, .line = function->first_line};
        bool ran = false;
        for (; next < file->lines.count && file->lines.at[next]->line <= function->last_line;
             next++) {
            if (file->lines.at[next]->line >= function->first_line) {
                add_cost(&spot.cost, &file->lines.at[next]->cost);
                ran = true;
            }
        }
        if (ran) {
            spot.name = keep_clipped(source->op, function->name);
            array_push(&source->functions, spot);
        }
    }
    array_release(&functions);
}

static void add_share(const struct source_view *source, struct table *table, double cost)
{
    add_percent(table, cost, source->costs.total.of[source->ranking]);
}

static void add_listing(struct source_view *source, const struct source_file *file,
                        const char *text)
{
    struct line_cutter in = lines_of(text);
    struct table *table = source->op->tables[TABLE_LISTING];
    uint32_t next = 0;
    struct bytes line;
    for (uint32_t number = 1; cut_line(&in, true, &line); number++) {
        if (table_rows(table) == MOST_LISTED_LINES) {
            source->op->limit_reported[TABLE_LISTING] = true;
            diagnose_at(&source->op->diagnostics, SEVERITY_NOTE, source->op->files.path, NO_OFFSET,
                        "the page shows only 50000 lines of source, the hottest files first");
            return;
        }
        double cost = NAN;
        for (; next < file->lines.count && file->lines.at[next]->line <= number; next++)
            if (file->lines.at[next]->line == number)
                accumulate(&cost, file->lines.at[next]->cost.of[source->ranking]);
        add_text(table, file->path);
        add_integer(table, number);
        add_number(table, cost);
        add_share(source, table, cost);
        add_text(table, keep_clipped(source->op, line));
    }
}

static void read_texts(struct source_view *source, bool with_listing)
{
    array_each (spot, &source->costs.lines) {
        struct source_file *file = file_of(source, spot->file);
        array_push(&file->lines, spot);
    }
    array_each (spot, &source->costs.instructions) {
        struct source_file *file = file_of(source, spot->file);
        array_push(&file->instructions, spot);
    }
    array_each (block, &source->op->blocks) {
        if (block->type != BLOCK_SOURCE)
            continue;
        struct source_file *file = file_of(source, keep_text(source->op, block->source_path));
        if (!file->block || file->block->cut)
            file->block = block;
    }
    array_each (file, &source->files) {
        if (!file->block)
            continue;
        struct buffer contents = {0};
        load_text(source->op, file->block, &contents);
        const char *text = buffer_text(&contents);
        attach_text(source->op, &file->lines, text);
        attach_text(source->op, &file->instructions, text);
        add_functions(source, file, text);
        if (with_listing)
            add_listing(source, file, text);
        buffer_release(&contents);
    }
    rank_hot_spots(&source->functions);
}

static void add_measures(const struct source_view *source, struct table *table,
                         const struct hot_spot *spot, enum measure end)
{
    add_share(source, table, spot->cost.of[source->ranking]);
    for (enum measure i = 0; i < end; i++) {
        if (i == MEASURE_TIME || i == MEASURE_L2_HITS || i == MEASURE_VECTOR_USE)
            add_real(table, spot->cost.of[i], i == MEASURE_TIME ? 3 : 2);
        else
            add_count(table, spot->cost.of[i]);
    }
}

static const char *location_of(struct tuned_operator *op, const struct hot_spot *spot)
{
    return spot->file ? keep_made(op, format_text("%s:%u", spot->file, spot->line)) : NULL;
}

static void fill_tables(const struct source_view *source)
{
    struct table *table = source->op->tables[TABLE_LINES];
    array_each (spot, &source->costs.lines) {
        add_if_given(table, spot->file);
        add_integer(table, spot->line);
        add_measures(source, table, spot, LINE_MEASURES);
        add_if_given(table, spot->text);
    }
    table = source->op->tables[TABLE_FUNCTIONS];
    array_each (spot, &source->functions) {
        add_text(table, spot->name);
        add_text(table, spot->file);
        add_integer(table, spot->line);
        add_measures(source, table, spot, SUMMED_MEASURES);
    }
    table = source->op->tables[TABLE_INSTRUCTIONS];
    array_each (spot, &source->costs.instructions) {
        add_if_given(table, spot->address);
        add_if_given(table, spot->pipe);
        add_if_given(table, spot->name);
        add_measures(source, table, spot, MEASURE_COUNT);
        add_if_given(table, location_of(source->op, spot));
        add_if_given(table, spot->text);
    }
}

/* The line that holds the hottest instruction says more than the hottest line, which is the call
 * at the top of the kernel. */
static void judge(const struct source_view *source)
{
    const char *unit = source->op->cost_unit;
    const struct costs *costs = &source->costs;
    const struct hot_spot *hottest =
        costs->instructions.count ? costs->instructions.at : costs->lines.at;
    if (!hottest || !(hottest->cost.of[source->ranking] > 0))
        return;
    const char *location = location_of(source->op, hottest);
    double share = 100 * hottest->cost.of[source->ranking] / costs->total.of[source->ranking];
    struct buffer out = {0};
    if (costs->instructions.count)
        put_format(&out, "Hottest instruction: %s, with %.1f%% of the %s%s%s.",
                   hottest->name ? hottest->name : "(unnamed)", share, unit,
                   location ? ", at " : "", location ? location : "");
    else
        put_format(&out, "Hottest line by %s: %s.", unit,
                   location ? location : "one of an unnamed file");
    array_push(&source->op->verdict, buffer_text(&out));
}

struct stall_cause {
    const char *reason;
    double samples;
};

DEFINE_ORDER(stalls_more, struct stall_cause, a->samples > b->samples)

static void take_stalls(void *context, const struct node *root)
{
    struct tuned_operator *op = context;
    ARRAY(struct stall_cause) stalls = {0};
    double total = 0;
    node_each (reason, member(root, "top_stall_reason_table"))
        if (node_real(reason) >= 0)
            total +=
                array_add(&stalls, (struct stall_cause){reason->key, node_real(reason)})->samples;
    array_sort(&stalls, stalls_more);
    array_each (stall, &stalls) {
        struct table *table = table_with_room(op, TABLE_STALLS);
        if (!table)
            break;
        add_text(table, keep_text(op, stall->reason));
        add_count(table, stall->samples);
        add_percent(table, stall->samples, total);
    }
    array_release(&stalls);
}

static enum measure ranking_of(const hot_spot_list *ranked)
{
    enum measure measure = 0;
    while (measure < MEASURE_EXECUTED && !(ranked->count && ranked->at->cost.of[measure] > 0))
        measure++;
    return measure;
}

void read_source_view(struct tuned_operator *op, const struct kernel_timeline *timeline,
                      bool with_listing)
{
    static const struct taker STALLS[] = {{NULL, take_stalls}};
    static const char *const UNITS[RANKING_MEASURES] = {"cycles", "samples", "instruction time",
                                                        "executed instructions"};
    struct source_view source = {.op = op, .costs = read_costs(op, timeline)};
    struct costs *costs = &source.costs;
    source.ranking = ranking_of(costs->instructions.count ? &costs->instructions : &costs->lines);
    op->cost_unit = UNITS[source.ranking];
    read_texts(&source, with_listing);
    fill_tables(&source);
    judge(&source);
    read_blocks(op, BLOCK_STALLS, STALLS, op);
    op->has_view[VIEW_SOURCE] = source.files.count || table_rows(op->tables[TABLE_STALLS]);
    array_release(&costs->lines);
    array_release(&costs->instructions);
    array_release(&source.functions);
}
