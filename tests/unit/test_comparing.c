/* The labels of captures, and the intervals of ratios. */
#include "harness.h"

#include <math.h>

#include "analyze/spread.h"
#include "base/labels.h"

static void assert_labels(const char *paths, const char *expected)
{
    name_list given = split_list(paths, " "), wanted = split_list(expected, " ");
    name_list labels = label_paths(&given);
    assert_int_equal(labels.count, wanted.count);
    for (uint32_t i = 0; i < labels.count; i++)
        assert_string_equal(labels.at[i], wanted.at[i]);
}

TEST(a_label_is_the_part_that_differs)
{
    assert_labels("/s/relu/a_b1/PROF_01_X /s/relu/t_b1/PROF_01_Y", "a_b1 t_b1");
    assert_labels("/s/relu/a_b1/PROF_01_X", "a_b1");
    assert_labels("./s//x/out/ s/y/out", "x y");
    assert_labels("s/div/a/PROF_1 s/relu/a/PROF_2 s/relu/b/PROF_3", "div/a relu/a relu/b");
    assert_labels("s/a/PROF_1 s/a/PROF_2 s/b/PROF_3", "a/PROF_1 a/PROF_2 b");
    assert_labels("s/a/h_1_ascend_pt/PROF_1 s/b/h_2_ascend_pt/PROF_2", "a b");
    assert_labels("s/a s/a/b", "a a/b");
    assert_labels("PROF_1", "PROF_1");
    assert_labels(".", ".");
}

TEST(numbers_in_labels_order_as_numbers)
{
    name_list ordered = split_list("a a0 a01 a1 a1x a2 a10 a10b2 a10b16 "
                                   "a99999999999999999999998 a99999999999999999999999 ab b",
                                   " ");
    for (uint32_t i = 0; i < ordered.count; i++) {
        for (uint32_t j = 0; j < ordered.count; j++) {
            int order = compare_naturally(ordered.at[i], ordered.at[j]);
            assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
        }
    }
}

TEST(the_figures_of_a_spread)
{
    struct spread spread = measure_spread((const double[]){4, 1, 3, 2}, 4);
    assert_true(spread.least == 1 && spread.median == 2.5 && spread.mean == 2.5);
    assert_true(fabs(spread.p95 - 3.85) < 1e-9 && fabs(spread.deviation - 1.290994) < 1e-6);
    assert_true(isnan(ratio_of_medians(&spread, &spread).low));
    assert_true(isnan(measure_spread(NULL, 0).median));
}

/* Skewed, as timings are. */
static struct spread draw(uint32_t count, double scale, bool with_outliers)
{
    double timings[400];
    for (uint32_t i = 0; i < count; i++) {
        double noise = 0;
        for (int term = 0; term < 4; term++)
            noise += (double)(random_bits() % 10000) / 1e5;
        timings[i] = scale * exp(noise) * (with_outliers && random_bits() % 20 == 0 ? 5 : 1);
    }
    return measure_spread(timings, count);
}

TEST(intervals_hold_the_true_ratio_about_19_times_in_20)
{
    static const uint32_t COUNTS[] = {5, 12, 60, 300};
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        unsigned held[2] = {0};
        for (int round = 0; round < 2000; round++) {
            bool medians = round % 2;
            struct spread new = draw(COUNTS[i], 13, medians),
                          base = draw(COUNTS[i] + 3, 10, medians);
            struct ratio ratio = (medians ? ratio_of_medians : ratio_of_means)(&new, &base);
            held[medians] += ratio.low <= 1.3 && 1.3 <= ratio.high;
        }
        assert_in_range(held[0], 925, 975);
        assert_in_range(held[1], 925, 990);
    }
}
