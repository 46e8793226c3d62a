#include "analyze/spread.h"

#include <math.h>

#include "base/sort.h"

#define Z_95 1.959964

enum { FEWEST_FOR_MEDIAN_ERROR = 5, MOST_SUMMED_EXACTLY = 200 };

/* Between the two nearest values, as spreadsheets and numpy do. */
static double quantile_of_sorted(const double *sorted, uint32_t count, double share)
{
    double place = share * (count - 1);
    uint32_t below = (uint32_t)place;
    return sorted[below] + (sorted[MIN(below + 1, count - 1)] - sorted[below]) * (place - below);
}

/* The normal deviate of the chance that fewer than `rank` of the timings lie below the median. */
static double deviate_of_rank(uint32_t rank, uint32_t count)
{
    if (count > MOST_SUMMED_EXACTLY)
        return (count + 1 - 2.0 * rank) / sqrt(count);
    double chance = 0, term = pow(0.5, count), low = 0, high = 8;
    for (uint32_t below = 0; below < rank; below++) {
        chance += term;
        term *= (double)(count - below) / (below + 1);
    }
    for (int halving = 0; halving < 40; halving++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) / 2 > chance ? &low : &high) = middle;
    }
    return low;
}

static double median_error(const double *sorted, uint32_t count)
{
    if (count < FEWEST_FOR_MEDIAN_ERROR)
        return NAN;
    uint32_t rank = (uint32_t)fmax(1, round((count + 1) / 2.0 - sqrt(count)));
    return log(sorted[count - rank] / sorted[rank - 1]) / (2 * deviate_of_rank(rank, count));
}

struct spread measure_spread(const double *timings, uint32_t count)
{
    if (!count)
        return (struct spread){.least = NAN,
                               .median = NAN,
                               .mean = NAN,
                               .p95 = NAN,
                               .deviation = NAN,
                               .median_error = NAN};
    double *sorted = memory_copy(timings, count, sizeof *sorted);
    double sum = 0, squares = 0;
    sort_items(sorted, count, sizeof *sorted, real_before);
    for (uint32_t i = 0; i < count; i++)
        sum += sorted[i];
    for (uint32_t i = 0; i < count; i++)
        squares += pow(sorted[i] - sum / count, 2);
    struct spread spread = {.count = count,
                            .least = sorted[0],
                            .median = quantile_of_sorted(sorted, count, 0.5),
                            .mean = sum / count,
                            .p95 = quantile_of_sorted(sorted, count, 0.95),
                            .deviation = count > 1 ? sqrt(squares / (count - 1)) : NAN,
                            .median_error = median_error(sorted, count)};
    memory_release(sorted);
    return spread;
}

static struct ratio ratio_within(double new, double base, double log_margin)
{
    double value = base > 0 ? new / base : NAN;
    double factor = isfinite(log_margin) ? exp(log_margin) : NAN;
    return (struct ratio){value, value / factor, value * factor};
}

struct ratio ratio_of_medians(const struct spread *new, const struct spread *base)
{
    return ratio_within(new->median, base->median,
                        Z_95 * hypot(new->median_error, base->median_error));
}

/* Student's 97.5% point: tabled where its series in 1/freedom is poor. */
static double student_95(double freedom)
{
    if (freedom < 4)
        return freedom < 2 ? 12.706 : freedom < 3 ? 4.303 : 3.182;
    return Z_95 + (2.3723 + (2.8225 + (2.5558 + 1.5895 / freedom) / freedom) / freedom) / freedom;
}

struct ratio ratio_of_means(const struct spread *new, const struct spread *base)
{
    if (new->count < 2 || base->count < 2)
        return ratio_within(new->mean, base->mean, NAN);
    double of_new = pow(new->deviation / new->mean, 2) / new->count;
    double of_base = pow(base->deviation / base->mean, 2) / base->count;
    double variance = of_new + of_base;
    double freedom = variance * variance /
                     (of_new * of_new / (new->count - 1) + of_base * of_base / (base->count - 1));
    return ratio_within(new->mean, base->mean,
                        variance == 0 ? 0 : student_95(freedom) * sqrt(variance));
}
