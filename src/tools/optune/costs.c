#include "tools/optune/costs.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "tools/optune/timeline.h"

enum over_cores { CORES_SUM, CORES_MEAN, CORES_MOST };

static const struct {
    const char *key;
    enum over_cores rule;
} COLUMNS[MEASURE_COUNT] = {
    [MEASURE_CYCLES] = {"Cycles", CORES_SUM},
    [MEASURE_EXECUTED] = {"Instructions Executed", CORES_SUM},
    [MEASURE_STALL_CYCLES] = {"RealStallCycles", CORES_SUM},
    [MEASURE_BYTES] = {"Process Bytes", CORES_SUM},
    [MEASURE_L2_HITS] = {"L2Cache Hit Rate", CORES_MEAN},
    [MEASURE_REGISTERS] = {"GPR Count", CORES_MOST},
    [MEASURE_VECTOR_USE] = {"Vector Utilization Percentage", CORES_MEAN},
    [MEASURE_READ_CONFLICTS] = {"UB Read Conflict", CORES_SUM},
    [MEASURE_WRITE_CONFLICTS] = {"UB Write Conflict", CORES_SUM},
};

struct cost_reader {
    struct tuned_operator *op;
    struct costs costs;
    hot_spot_list file_lines; /* a file's path comes after its lines */
    struct map line_places;
};

struct cost no_cost(void)
{
    struct cost cost;
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        cost.of[i] = NAN;
    return cost;
}

void add_cost(struct cost *sum, const struct cost *more)
{
    for (size_t i = 0; i < SUMMED_MEASURES; i++)
        accumulate(&sum->of[i], more->of[i]);
}

static bool hotter(const void *first, const void *second)
{
    const struct hot_spot *a = first, *b = second;
    for (size_t i = 0; i < RANKING_MEASURES; i++) {
        double of_a = fmax(a->cost.of[i], -1), of_b = fmax(b->cost.of[i], -1);
        if (of_a != of_b)
            return of_a > of_b;
    }
    return false;
}

void rank_hot_spots(hot_spot_list *spots)
{
    keep_first(spots, hotter, MOST_ROWS);
}

static void trim(struct cost_reader *reader, hot_spot_list *spots)
{
    if (spots->count > MOST_ROWS)
        note_row_limit(reader->op,
                       spots == &reader->costs.instructions ? TABLE_INSTRUCTIONS : TABLE_LINES);
    rank_hot_spots(spots);
}

static void add_spot(struct cost_reader *reader, hot_spot_list *spots, const struct hot_spot *spot)
{
    array_push(spots, *spot);
    if (spots->count == MOST_ROWS + MOST_ROWS / 4)
        trim(reader, spots);
}

/* A value, or a list with one for each core. A negative one means that it was not measured. */
static double over_cores(const struct node *column, enum over_cores rule)
{
    double result = NAN, count = 0;
    const struct node *value = column && column->first ? column->first : column;
    for (; value; value = value == column ? NULL : value->next) {
        double number = node_real(value);
        if (!(number >= 0))
            continue;
        count++;
        if (rule == CORES_MOST)
            result = fmax(result, number);
        else
            accumulate(&result, number);
    }
    return rule == CORES_MEAN ? result / count : result;
}

static struct cost cost_of(const struct node *record)
{
    struct cost cost = no_cost();
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        if (COLUMNS[i].key)
            cost.of[i] = over_cores(member(record, COLUMNS[i].key), COLUMNS[i].rule);
    const struct node *sampling = member(record, "Stall Sampling(All Samples)");
    cost.of[MEASURE_SAMPLES] = over_cores(member(sampling, "Details"), CORES_SUM);
    return cost;
}

/* From "path:line", which ends at a newline. */
static void set_location(struct tuned_operator *op, struct hot_spot *spot, const char *frame)
{
    char *path = format_text("%.*s", (int)strcspn(frame, "\n"), frame), *colon = strrchr(path, ':');
    uint64_t line = 0;
    if (colon && parse_unsigned(colon + 1, &line))
        *colon = '\0';
    spot->file = keep_known(op, path);
    spot->line = line < UINT32_MAX ? (uint32_t)line : 0;
    memory_release(path);
}

static void take_line(void *context, const struct node *record)
{
    struct cost_reader *reader = context;
    double line = member_real(record, "Line");
    if (line >= 0 && line < UINT32_MAX)
        add_spot(reader, &reader->file_lines,
                 &(struct hot_spot){.cost = cost_of(record), .line = (uint32_t)line});
}

static void end_file(struct cost_reader *reader, const char *path)
{
    array_each (spot, &reader->file_lines) {
        spot->file = path;
        add_spot(reader, &reader->costs.lines, spot);
    }
    reader->file_lines.count = 0;
}

static void take_file(void *context, const struct node *record)
{
    struct cost_reader *reader = context;
    end_file(reader, keep_known(reader->op, member_text(record, "Source")));
}

/* The lines of a file that is cut before its path. */
static void take_last_lines(void *reader, const struct node *root)
{
    (void)root;
    end_file(reader, NULL);
}

static void take_instruction(void *context, const struct node *record)
{
    struct cost_reader *reader = context;
    hot_spot_list *spots = &reader->costs.instructions;
    if (record->kind != NODE_OBJECT)
        return;
    struct hot_spot spot = {.cost = cost_of(record)};
    add_cost(&reader->costs.total, &spot.cost);
    if (reader->op->limit_reported[TABLE_INSTRUCTIONS] && spots->count >= MOST_ROWS &&
        !hotter(&spot, &spots->at[MOST_ROWS - 1]))
        return; /* it would be dropped, so its names are not kept */
    spot.name = keep_known(reader->op, member_text(record, "Source"));
    spot.address = keep_known(reader->op, member_text(record, "Address"));
    spot.pipe = keep_known(reader->op, member_text(record, "Pipe"));
    set_location(reader->op, &spot, member_text(record, "AscendC Inner Code"));
    add_spot(reader, spots, &spot);
}

/* Charges each line of the stack once, however often the stack holds it. */
static void charge_stack(struct cost_reader *reader, const struct hot_spot *instruction,
                         const char *stack, index_array *last_charged, uint32_t serial)
{
    hot_spot_list *lines = &reader->costs.lines;
    for (const char *frame = stack; *frame;
         frame += strcspn(frame, "\n"), frame += *frame != '\0') {
        struct hot_spot line = {.cost = no_cost()};
        set_location(reader->op, &line, frame);
        if (!line.file)
            continue;
        uint64_t key =
            pair_key(find_interned(&reader->op->names, line.file, strlen(line.file)), line.line);
        uint32_t place = map_get(&reader->line_places, key);
        if (place == NO_INDEX && lines->count == MOST_ROWS) {
            note_row_limit(reader->op, TABLE_LINES);
            continue;
        }
        if (place >= last_charged->count) {
            map_put(&reader->line_places, key, place = lines->count);
            array_push(lines, line);
            array_push(last_charged, NO_INDEX);
        }
        if (last_charged->at[place] != serial)
            add_cost(&lines->at[place].cost, &instruction->cost);
        last_charged->at[place] = serial;
    }
}

static void take_timeline(struct cost_reader *reader, const struct kernel_timeline *timeline)
{
    index_array last_charged = {0};
    array_each (instruction, &timeline->instructions) {
        struct hot_spot spot = {.cost = no_cost(),
                                .name = instruction->name,
                                .address = instruction->address,
                                .pipe = timeline->tracks.at[instruction->track].pipe.name};
        spot.cost.of[MEASURE_TIME] = instruction->total_us;
        spot.cost.of[MEASURE_EXECUTED] = instruction->executed;
        add_cost(&reader->costs.total, &spot.cost);
        if (!instruction->stack)
            continue;
        set_location(reader->op, &spot, instruction->stack);
        array_push(&reader->costs.instructions, spot);
        charge_stack(reader, &spot, instruction->stack, &last_charged,
                     array_index(&timeline->instructions, instruction));
    }
    array_release(&last_charged);
    map_release(&reader->line_places);
}

struct costs read_costs(struct tuned_operator *op, const struct kernel_timeline *timeline)
{
    static const struct taker LINES[] = {
        {"Lines", take_line}, {"Files", take_file}, {NULL, take_last_lines}};
    static const struct taker INSTRUCTIONS[] = {{"Instructions", take_instruction}, {0}};
    struct cost_reader reader = {.op = op, .costs.total = no_cost()};
    read_blocks(op, BLOCK_LINES, LINES, &reader);
    array_release(&reader.file_lines);
    read_blocks(op, BLOCK_INSTRUCTIONS, INSTRUCTIONS, &reader);
    if (timeline && !reader.costs.lines.count && !reader.costs.instructions.count)
        take_timeline(&reader, timeline);
    trim(&reader, &reader.costs.lines);
    trim(&reader, &reader.costs.instructions);
    return reader.costs;
}
