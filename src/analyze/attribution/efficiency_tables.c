/* efficiency and peak_share. */
#include <math.h>

#include "analyze/attribution/parts.h"
#include "analyze/kernel_types.h"
#include "analyze/roofline.h"
#include "base/words.h"
#include "model/contents.h"

/* From a count in a microsecond. */
#define TO_TERA 1e-6
#define TO_GIGA 1e-3

static void add_part(struct table *table, const struct profile *profile, tensors_id tensors,
                     enum tensor_part part)
{
    struct buffer text = {0};
    put_tensors(&text, &profile->texts, tensors_of(&profile->tensors, tensors), part);
    add_if_given(table, buffer_text(&text));
}

static void add_rate(struct table *table, const struct profile *profile,
                     const struct kernel_rate *rate)
{
    static const char *const ROOFS[] = {
        [ROOF_COMPUTE] = "compute", [ROOF_MEMORY] = "memory", [ROOF_CACHE] = "cache"};
    double runs_a_us = rate->count / rate->total_us;
    add_text(table, kernel_type(profile, rate->kernel));
    add_part(table, profile, rate->kernel->inputs, TENSOR_SHAPE);
    add_integer(table, rate->count);
    add_real(table, rate->total_us, 3);
    add_real(table, rate->cost.flops * runs_a_us * TO_TERA, 3);
    add_real(table, rate->cost.bytes * runs_a_us * TO_GIGA, 3);
    add_text(table, ROOFS[rate->roof]);
    add_percent(table, share_of_roof(rate), 1);
    add_percent(table, rate->compute_share, 1);
    add_percent(table, rate->memory_share, 1);
    add_part(table, profile, rate->kernel->inputs, TENSOR_TYPE);
    add_real(table, rate->cost.flops, 0);
    add_real(table, rate->cost.bytes, 0);
    add_text(table, isnan(rate->cost.flops) ? NULL : rate->cost.assumption);
}

/* Where no kernel could be counted, the work is unknown, and not none. */
static void add_share(struct table *table, const struct peaks *peaks, const struct cube_work *work,
                      double duration_us)
{
    double known = work->uncounted_us > 0 && work->kernel_us <= 0 ? NAN : 1;
    add_real(table, duration_us, 3);
    add_real(table, known * work->flops / duration_us * TO_TERA, 3);
    add_percent(table, known * work->at_peak_us, duration_us);
    add_real(table, work->kernel_us, 3);
    add_percent(table, work->at_peak_us, work->kernel_us);
    add_real(table, work->uncounted_us, 3);
    add_real(table, known * work->flops, 0);
    add_real(table, peaks->cube_flops[PRECISION_16_BIT] / 1e12, 3);
    add_real(table, peaks->memory_bytes / 1e9, 3);
    add_text(table, peaks->source);
}

static void fill_peak_share(struct attribution *job, const struct roofline *roofline)
{
    struct table *table = job->tables[SUMMARY_PEAK_SHARE];
    const struct table *steps = job->tables[SUMMARY_STEPS];
    const step_list *numbered = &job->device->numbered_steps;
    struct map row_of_number = {0};
    for (uint32_t row = 0; row < table_rows(steps); row++)
        map_put(&row_of_number, (uint64_t)cell_named(steps, row, "step")->integer, row);
    add_none(table);
    add_share(table, &roofline->peaks, &roofline->whole,
              cell_number(cell_named(job->tables[SUMMARY_OVERVIEW], 0, "duration_us")));
    array_each (step, numbered) {
        uint32_t row = map_get(&row_of_number, step->number);
        add_integer(table, (int64_t)step->number);
        add_share(table, &roofline->peaks, &roofline->steps[array_index(numbered, step)],
                  row == NO_INDEX ? NAN : cell_number(cell_named(steps, row, "duration_us")));
    }
    map_release(&row_of_number);
}

static void note_doubts(struct buffer *note, const struct roofline *roofline)
{
    const struct peaks *peaks = &roofline->peaks;
    bool exceeds = false, lacks_precision = false;
    array_each (rate, &roofline->rates) {
        exceeds |= rate->compute_share > 1;
        lacks_precision |=
            rate->cost.on_cube && !isnan(rate->cost.flops) && isnan(rate->compute_share);
    }
    put_text(note, "work is estimated from shapes and types");
    if (!peaks->source)
        put_text(note, "; the chip's peak is unknown (give --peak-tflops)");
    else
        put_format(note, "; the peak is %.1f TFLOPS at 16 bits (%s)%s",
                   peaks->cube_flops[PRECISION_16_BIT] / 1e12, peaks->source,
                   lacks_precision ? ", and unknown for some of these types" : "");
    if (exceeds)
        put_text(note, "; some kernels exceed the peak, so it or their count is wrong");
}

void fill_efficiency_tables(struct attribution *job)
{
    if ((!wants(job, SUMMARY_EFFICIENCY) && !wants(job, SUMMARY_PEAK_SHARE)) ||
        !profile_has(job->profile, HAS_SHAPES))
        return;
    struct roofline roofline = measure_roofline(job->profile, job->device, job->peaks);
    struct buffer note = {0};
    if (roofline.kernel_us <= 0)
        return;
    note_doubts(&note, &roofline);
    if (roofline.whole.kernel_us + roofline.whole.uncounted_us <= 0) {
        job->notes[SUMMARY_PEAK_SHARE] =
            "no kernel is known to be a matmul, a convolution or attention";
    } else if (wants(job, SUMMARY_PEAK_SHARE)) {
        fill_peak_share(job, &roofline);
        job->notes[SUMMARY_PEAK_SHARE] = format_text("%s", buffer_text(&note));
    }
    if (!wants(job, SUMMARY_EFFICIENCY))
        return;
    array_each (rate, &roofline.rates)
        add_rate(job->tables[SUMMARY_EFFICIENCY], job->profile, rate);
    if (isnan(roofline.peaks.memory_bytes))
        put_text(&note, "; the memory's peak is unknown (give --peak-bandwidth)");
    else
        put_format(&note, "; the memory's peak is taken as %.0f GB/s",
                   roofline.peaks.memory_bytes / 1e9);
    if (roofline.unrated_us > 0)
        put_format(&note, "; %s of the kernel time is left out, since shapes do not tell its work",
                   share_text(roofline.unrated_us, roofline.kernel_us));
    job->notes[SUMMARY_EFFICIENCY] =
        roofline.rates.count ? buffer_text(&note) : "shapes do not tell the work of these kernels";
}
