/* Tensors, given metrics, free time and what a profile has. */
#include "harness.h"

#include "analyze/overlap.h"
#include "model/contents.h"
#include "pipeline/load.h"

static tensors_id parse(struct profile *profile, const char *shapes, const char *types)
{
    return parse_tensors(&profile->tensors, &profile->texts, (const char *[]){shapes, types, NULL});
}

TEST(tensors_keep_empty_slots_and_unknown_types)
{
    struct profile profile = {0};
    struct buffer text = {0};
    texts_init(&profile.texts);
    tensors_id id = parse(&profile, "4096,1,2048;;;-1", "DT_BF16;NEW;;FLOAT");
    tensor_list list = tensors_of(&profile.tensors, id);
    assert_int_equal(list.count, 4);
    assert_int_equal(list.at[0].dimensions[2], 2048);
    assert_int_equal(list.at[1].dimension_count, 0);
    assert_int_equal(list.at[3].dimensions[0], DYNAMIC_DIMENSION);
    assert_int_equal(list.at[3].format, TEXT_NA);
    put_tensors(&text, &profile.texts, list, TENSOR_TYPE);
    assert_string_equal(buffer_text(&text), "DT_BF16;NEW;;FLOAT");
    assert_int_equal(parse(&profile, "4096,1,2048;;;-1", "DT_BF16;NEW;;FLOAT"), id);
    assert_int_equal(parse(&profile, NULL, NULL), NO_TENSORS);
    const char *const BAD[] = {"1,", "1,,2", "2x3", "-12", "4294967296", "1,2,3,4,5,6,7,8,9"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++)
        assert_int_equal(parse(&profile, BAD[i], NULL), NO_INDEX);
}

TEST(given_metrics_are_read_by_row_and_column)
{
    static const struct metric MAC = {.name = "mac_time", .unit = UNIT_NANOSECONDS};
    struct profile profile = {0};
    struct device device = {.given_metrics = {(double[]){1, 2, 3, 4}, 4, 4}};
    double values[MOST_METRICS];
    add_metric(&profile.metrics, CORE_CUBE, &TOTAL_TIME, NULL);
    add_metric(&profile.metrics, CORE_CUBE, &MAC, NULL);
    struct metric_plan choice = {.columns = {&profile.metrics.columns.at[1], 1, 1}};
    assert_true(task_metrics(&profile, &choice, &device, &(struct task){.counters = 1}, values));
    assert_true(values[0] == 4);
    assert_false(
        task_metrics(&profile, &choice, &device, &(struct task){.counters = NO_INDEX}, values));
}

TEST(a_profile_names_only_what_it_lacks)
{
    struct profile profile = {0};
    load_profile(&profile, &(struct found_capture){.path = SAMPLE_CAPTURE});
    assert_null(describe_lack(&profile, HAS_START_TIMES | HAS_LAUNCH_TIMES | HAS_SHAPES));
    assert_false(profile_has(&profile, HAS_SHAPES | HAS_STACKS));
    assert_string_equal(describe_lack(&profile, HAS_SHAPES | HAS_STACKS),
                        "no Python stacks (profile in the framework, with with_stack=True)");
}

TEST(a_call_keeps_any_duration_and_its_site)
{
    struct profile profile = {0};
    uint32_t site = add_call_site(&profile.call_sites, (struct call_site){7, 8, 9, 0});
    for (int round = 0; round < 10000; round++) {
        picoseconds duration = (picoseconds)(random_bits() >> (1 + random_bits() % 63));
        const struct call call = make_call(&profile.call_sites, site, round, duration);
        assert_int_equal(call_duration(&profile, &call), duration);
        assert_int_equal(call_end(&profile, &call), round + duration / PS_PER_NS);
        assert_int_equal(site_of(&profile, &call)->thread, 7);
        assert_int_equal(site_of(&profile, &call)->item, 9);
        site = call.site; /* a long call's site must not lengthen the next */
    }
}

static interval_list any_set(instant length)
{
    interval_list set = {0};
    for (instant at = 0; (at += (instant)(random_bits() % 6)) < length;)
        extend_set(&set, (struct interval){at, MIN(at + (instant)(random_bits() % 4), length)});
    return set;
}

static void count_nanoseconds(void *counts, struct interval span)
{
    assert_true(span.start < span.end);
    for (instant at = span.start; at < span.end; at++)
        ((uint8_t *)counts)[at]++;
}

TEST(free_time_is_the_rest_however_it_is_walked)
{
    enum { LENGTH = 60 };
    for (unsigned round = 0; round < 500; round++) {
        const interval_list window = any_set(LENGTH);
        const struct overlap overlap = {{any_set(round % 7 ? LENGTH : 0), any_set(LENGTH)},
                                        {0, LENGTH},
                                        round % 2 ? &window : NULL};
        uint8_t counts[LENGTH] = {0};
        for (uint32_t first = 0, end, all = count_parts(&overlap, FREE); first < all; first = end) {
            end = first + 1 + (uint32_t)(random_bits() % (all - first));
            walk_activity(&overlap, FREE, first, end, count_nanoseconds, counts);
        }
        for (instant at = 0; at < LENGTH; at++)
            assert_int_equal(counts[at],
                             set_place(&overlap.sets[COMPUTING], at) == NO_INDEX &&
                                 set_place(&overlap.sets[COMMUNICATING], at) == NO_INDEX &&
                                 (!overlap.window || set_place(&window, at) != NO_INDEX));
    }
}
