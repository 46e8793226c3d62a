/* The details view: how near each point lies to its roof, and what that says about the kernel. */
#include <math.h>

#include "base/sort.h"
#include "base/texts.h"
#include "tools/optune/details.h"

/* The vendor's thresholds. */
static const double BOUND_RATIO = 0.8, BUSY_PERCENT = 80;

struct point {
    const char *chart, *route, *compute;
    double intensity, speed, bandwidth, peak, roof, ratio, stored_ratio;
};

struct roofline_chart {
    struct tuned_operator *op;
    ARRAY(struct point) points;
};

static void take_chart(void *context, const struct node *chart)
{
    struct roofline_chart *roofline = context;
    struct tuned_operator *op = roofline->op;
    const char *title = keep_text(op, member_text(chart, "title"));
    node_each (line, member(chart, "rooflines")) {
        if (roofline->points.count == MOST_ROWS) {
            note_row_limit(op, TABLE_ROOFLINE);
            return;
        }
        struct point point = {.chart = title,
                              .route = keep_text(op, member_text(line, "bw_name")),
                              .compute = keep_known(op, member_text(line, "computility_name")),
                              .intensity = node_real(first_of(member(line, "point"))),
                              .speed = node_real(element(member(line, "point"), 1)),
                              .bandwidth = member_real(line, "bw"),
                              .peak = member_real(line, "computility"),
                              .stored_ratio = member_real(line, "ratio")};
        double slope = point.intensity * point.bandwidth;
        point.roof = isnan(slope + point.peak) ? NAN : MIN(slope, point.peak);
        point.ratio = point.roof > 0 ? point.speed / point.roof : NAN;
        array_push(&roofline->points, point);
    }
}

static void take_root(void *context, const struct node *root)
{
    struct tuned_operator *op = ((struct roofline_chart *)context)->op;
    op->stored_bottleneck = keep_known(op, member_text(root, "advice"));
}

/* A point above its roof shows that the roof is wrong, so it decides nothing. */
static double nearness(const struct point *point)
{
    return point->ratio >= 0 && point->ratio <= 1 ? point->ratio : -1;
}

DEFINE_ORDER(nearer, struct point, nearness(a) > nearness(b))

static const char *limit_of(const struct point *point)
{
    return isnan(point->roof)                                  ? NULL
           : point->intensity * point->bandwidth > point->peak ? "compute"
                                                               : "memory";
}

static const char *latency_cause(const struct spreads *pipes)
{
    const struct core_spread *busiest = NULL;
    array_each (pipe, &pipes->groups)
        if (!busiest || pipe->most.value > busiest->most.value)
            busiest = pipe;
    if (!busiest || busiest->most.value < BUSY_PERCENT)
        return "pipeline";
    return strstr(busiest->key.measure, "MTE") ? "memory" : "compute";
}

static void judge(struct operator_details *details, const struct point *best)
{
    struct tuned_operator *op = details->op;
    op->bottleneck = best->ratio > BOUND_RATIO
                         ? format_text("%s bound", limit_of(best))
                         : format_text("latency bound:%s caused", latency_cause(&details->pipes));
    say(&op->verdict, "Bottleneck: %s. Nearest to its roof is %s (%s), at %.1f%%.", op->bottleneck,
        best->route, best->chart, 100 * best->ratio);
}

static const char *why_no_roofline(const struct tuned_operator *op)
{
    if (array_find(block, &op->blocks, block->type == BLOCK_ROOFLINE))
        return "The file's roofline block holds no point that could be read.";
    if (!op->files.bin)
        return "A trace holds no roofline. msprof op records one on a card, with "
               "--aic-metrics=Roofline.";
    return format_text("%s has no roofline block. msprof op records one only on a card, and only "
                       "with --aic-metrics=Roofline.",
                       diagnostics_reach(&op->diagnostics, SEVERITY_WARNING)
                           ? "The file is damaged, and what is left of it"
                           : "The file");
}

void read_roofline(struct operator_details *details)
{
    static const struct taker TAKERS[] = {{"multiple_rooflines", take_chart}, {NULL, take_root}};
    struct tuned_operator *op = details->op;
    struct roofline_chart roofline = {.op = op};
    read_blocks(op, BLOCK_ROOFLINE, TAKERS, &roofline);
    array_sort(&roofline.points, nearer);
    struct table *table = op->tables[TABLE_ROOFLINE];
    array_each (point, &roofline.points) {
        add_text(table, point->chart);
        add_text(table, point->route);
        add_real(table, point->intensity, 6);
        add_real(table, point->speed, 6);
        add_real(table, point->roof, 6);
        add_real(table, point->ratio, 6);
        add_real(table, point->stored_ratio, 6);
        add_if_given(table, limit_of(point));
        add_real(table, point->bandwidth, 6);
        add_real(table, point->peak, 6);
        add_if_given(table, point->compute);
    }
    if (!roofline.points.count)
        op->no_roofline = why_no_roofline(op);
    if (roofline.points.count && nearness(roofline.points.at) >= 0)
        judge(details, roofline.points.at);
    const char *stored = op->stored_bottleneck;
    if (stored && !(op->bottleneck && same_text(stored, op->bottleneck)))
        say(&op->verdict, "The file's own verdict is \"%s\".", stored);
    array_release(&roofline.points);
}
