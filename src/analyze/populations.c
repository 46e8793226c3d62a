#include "analyze/populations.h"

#include <math.h>

#include "analyze/spread.h"
#include "base/buffer.h"
#include "base/sort.h"

enum { FEWEST_TO_SETTLE = 4, SETTLED_RUN = 3, FEWEST_IN_GROUP = 5, FEWEST_TO_DRIFT = 30 };

/* Above this a timing is not one of the sample's: three robust deviations, and at least 2%. */
static double slow_limit(const double *sample, uint32_t count)
{
    const double deviations_per_distance = 1.4826;
    double median = measure_spread(sample, count).median;
    double *distances = memory_resize(NULL, count, sizeof *distances);
    for (uint32_t i = 0; i < count; i++)
        distances[i] = fabs(sample[i] - median);
    double deviation = deviations_per_distance * measure_spread(distances, count).median;
    memory_release(distances);
    return median + fmax(3 * deviation, 0.02 * median);
}

uint32_t count_settling(const double *timings, uint32_t count)
{
    enum { SMALLEST_SAMPLE = 20 };
    if (count < FEWEST_TO_SETTLE)
        return 0;
    uint32_t most = count / 4, settling = 0;
    double limit = slow_limit(timings + most, MIN(count - most, MAX(most, SMALLEST_SAMPLE)));
    if (timings[0] <= limit)
        return 0;
    for (uint32_t i = 0; i < count && i < settling + SETTLED_RUN && i <= most; i++)
        settling = timings[i] > limit ? i + 1 : settling;
    return settling <= most ? settling : 0;
}

/* A group holds a twentieth of all at least. It ends where the next is 20% slower, and further off
 * than the group is wide. One timing in a hundred may stray between the two. */
static double_list medians_of_groups(const double *sorted, uint32_t count)
{
    double_list medians = {0};
    uint32_t fewest = MAX(FEWEST_IN_GROUP, count / 20), strays = count / 100, first = 0;
    for (uint32_t end = fewest; end + strays + fewest <= count; end++) {
        uint32_t size = end - first;
        double last = sorted[end - 1], next = sorted[end + strays];
        if (size < fewest || next <= 1.2 * last ||
            next - last <= 2 * (sorted[first + size * 3 / 4] - sorted[first + size / 4]))
            continue;
        array_push(&medians, sorted[first + size / 2]);
        first = end += strays;
    }
    array_push(&medians, sorted[first + (count - first) / 2]);
    return medians;
}

static const char *describe_drift(const double *timings, uint32_t count)
{
    const double least = 1.05;
    if (count < FEWEST_TO_DRIFT)
        return NULL;
    struct spread early = measure_spread(timings, count / 3);
    struct spread late = measure_spread(timings + count - count / 3, count / 3);
    struct ratio ratio = ratio_of_medians(&late, &early);
    return ratio.low > least || ratio.high < 1 / least
               ? format_text(
                     "their median goes from %.3f us in the first third to %.3f us in the last",
                     early.median, late.median)
               : NULL;
}

const char *describe_populations(const double *timings, uint32_t count)
{
    double *sorted = memory_copy(timings, count, sizeof *sorted);
    sort_items(sorted, count, sizeof *sorted, real_before);
    double_list medians = medians_of_groups(sorted, count);
    memory_release(sorted);
    if (medians.count == 1)
        return describe_drift(timings, count);
    struct buffer text = {0};
    put_format(&text, "their times fall into %u groups, around", medians.count);
    array_each (median, &medians)
        put_format(&text, "%s %.1f",
                   median == medians.at             ? ""
                   : median == array_last(&medians) ? " and"
                                                    : ",",
                   *median);
    put_text(&text, " us");
    return buffer_text(&text);
}
