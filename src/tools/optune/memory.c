/* The details view: traffic on each memory path, and the tables of counters. */
#include <math.h>

#include "base/sort.h"
#include "base/texts.h"
#include "tools/optune/details.h"

static const char REQUESTS[] = "requests", BANDWIDTH[] = "bandwidth", OF_PEAK[] = "of peak";

/* By memory_path. "(1)" is the second vector core of a block. */
// clang-format off
static const char *const ROUTES[] = {
    "GM>L2", "L2>GM", "L2>L1", "L1>L2", "GM/L1>L0A", "GM/L1>L0B", "L0A>Cube", "L0B>Cube",
    "Cube>L0C", "L0C>L1", "L0C>L2", "L0C>Cube", "L2>UB", "UB>L2", "UB>Vector", "Vector>UB",
    "L2>UB (1)", "UB>L2 (1)", "UB>Vector (1)", "Vector>UB (1)",
    /* Atlas inference series */
    "L2/UB>L1", "L1>L0A", "L2/L1>L0B", "Vector>L0C", "L0C>Vector", "L2/L1>UB",
    /* newer chips */
    [35] = "GM>L0A", "GM>L0B", "L1>L0A", "L1>L0B", "L0C>FixPipe", "FixPipe>L2", "FixPipe>L1",
    "FixPipe>UB", "FixPipe>UB (1)", "L1>UB", "L1>UB (1)", "UB>L1", "UB>L1 (1)",
    "L2>DCache", "L2>DCache (1)", "DCache>L2", "DCache>L2 (1)", "Vector>DCache",
    "Vector>DCache (1)", "DCache>Vector", "DCache>Vector (1)"};
// clang-format on

static const char *route_name(struct tuned_operator *op, const struct node *path)
{
    double number = node_real(path);
    bool known = number >= 0 && number < (int)COUNT_OF(ROUTES) && ROUTES[(int)number];
    return keep_text(op, known ? ROUTES[(int)number] : node_text(path));
}

static void add_route(struct operator_details *details, double block, const struct node *unit)
{
    const char *route = route_name(details->op, member(unit, "memory_path"));
    double requests = member_real(unit, "request"), bandwidth = member_real(unit, "bandwidth");
    double of_peak = member_real(unit, "peak_ratio");
    of_peak = of_peak >= 0 ? of_peak : NAN;
    add_sample(&details->routes, (struct spread_key){route, NULL}, (struct core_figure){0});
    add_sample(&details->routes, (struct spread_key){route, REQUESTS},
               (struct core_figure){.value = requests});
    if (!is_overlong(details, block)) {
        add_sample(&details->routes, (struct spread_key){route, BANDWIDTH},
                   (struct core_figure){.value = bandwidth});
        add_sample(&details->routes, (struct spread_key){route, OF_PEAK},
                   (struct core_figure){.value = of_peak});
    }
    struct table *table = table_with_room(details->op, TABLE_BLOCK_MEMORY);
    if (!table)
        return;
    add_count(table, block);
    add_text(table, route);
    add_count(table, requests);
    add_real(table, bandwidth, 6);
    add_real(table, of_peak, 6);
}

static void take_memory_map(void *context, const struct node *record)
{
    struct operator_details *details = context;
    double block = member_real(record, "core_no");
    node_each (unit, member(record, "memory_unit"))
        if (member(unit, "memory_path") && member_real(unit, "display") != 0)
            add_route(details, block, unit);
    add_advice(details, member(record, "advice"));
    const struct node *cache = member(record, "L2cache");
    double hits = member_real(cache, "hit"), misses = member_real(cache, "miss");
    struct table *table = table_with_room(details->op, TABLE_L2);
    if (!table || isnan(hits + misses))
        return;
    add_count(table, block);
    add_count(table, hits);
    add_count(table, misses);
    add_percent(table, hits, hits + misses); /* hit_ratio is a fraction in early files */
}

/* Of a table named "Pipe Cube", "Pipe Vector Core1", or just "Pipe" if the block has one core. */
static const char *core_of_table(struct tuned_operator *op, const char *name, const char *op_type)
{
    const char *rest = name + strlen("Pipe");
    return same_text(rest, " Cube") ? keep_text(op, "cube0")
                                    : core_name(op, *rest ? rest : op_type);
}

static size_t count_from(const struct node *node)
{
    size_t count = 0;
    for (; node; node = node->next)
        count++;
    return count;
}

static void add_counters(struct operator_details *details, double block, const char *op_type,
                         const struct node *counters)
{
    struct tuned_operator *op = details->op;
    const char *name = keep_text(op, member_text(counters, "table_name"));
    const char *core = starts_with(name, "Pipe") ? core_of_table(op, name, op_type) : NULL;
    const struct node *first_heading = element(member(counters, "header_name"), 1);
    size_t heading_count = count_from(first_heading);
    node_each (row, member(counters, "row")) {
        const char *row_name = keep_text(op, member_text(row, "name"));
        /* Early files have rows with more values than headings, which then name the wrong ones. */
        const struct node *heading =
            count_from(first_of(member(row, "value"))) <= heading_count ? first_heading : NULL;
        node_each (value, member(row, "value")) {
            if (core && starts_with(node_text(heading), "active rate(%)"))
                add_load(details, block, core, row_name, node_real(value));
            struct table *table = table_with_room(op, TABLE_BLOCK_COUNTERS);
            if (table) {
                add_count(table, block);
                add_text(table, name);
                add_text(table, row_name);
                add_if_given(table, keep_known(op, node_text(heading)));
                add_number(table, node_real(value));
            }
            heading = heading ? heading->next : NULL;
        }
    }
}

static void take_tables(void *context, const struct node *record)
{
    struct operator_details *details = context;
    double block = member_real(record, "block_id");
    const char *op_type = keep_text(details->op, member_text(record, "table_op_type"));
    node_each (counters, member(record, "table_detail"))
        add_counters(details, block, op_type, counters);
    add_advice(details, member(record, "advice"));
}

struct route {
    const char *name;
    const struct core_spread *requests, *bandwidth, *of_peak;
};

static double traffic(const struct route *route)
{
    return route->bandwidth->count > 0 ? spread_mean(route->bandwidth) : -1;
}

DEFINE_ORDER(carries_more, struct route, traffic(a) > traffic(b))

static void finish_routes(struct operator_details *details)
{
    const struct spreads *all = &details->routes;
    ARRAY(struct route) routes = {0};
    array_each (group, &all->groups) {
        const char *name = group->key.subject;
        if (!group->key.measure)
            array_push(&routes,
                       (struct route){name, find_spread(all, (struct spread_key){name, REQUESTS}),
                                      find_spread(all, (struct spread_key){name, BANDWIDTH}),
                                      find_spread(all, (struct spread_key){name, OF_PEAK})});
    }
    array_sort(&routes, carries_more);
    struct table *table = details->op->tables[TABLE_MEMORY];
    array_each (route, &routes) {
        add_text(table, route->name);
        add_count(table, route->requests->sum);
        add_real(table, spread_mean(route->bandwidth), 3);
        add_real(table, route->bandwidth->most.value, 3);
        add_real(table, spread_mean(route->of_peak), 2);
    }
}

void read_memory(struct operator_details *details)
{
    static const struct taker MAP[] = {{"core_memory_map", take_memory_map}, {NULL, take_advice}};
    static const struct taker TABLES[] = {{"table_per_block", take_tables}, {NULL, take_advice}};
    read_blocks(details->op, BLOCK_MEMORY_MAP, MAP, details);
    read_blocks(details->op, BLOCK_MEMORY_TABLES, TABLES, details);
    finish_routes(details);
}
