/* Tensors, given metrics and what a profile has. */
#include "harness.h"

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
