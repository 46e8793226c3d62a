#include "analyze/roofline.h"

#include <math.h>

#include "analyze/kernel_types.h"
#include "base/sort.h"

#define US_PER_SECOND 1e6

double share_of_roof(const struct kernel_rate *rate)
{
    return rate->roof == ROOF_COMPUTE  ? rate->compute_share
           : rate->roof == ROOF_MEMORY ? rate->memory_share
                                       : NAN;
}

static void place_under_roof(struct kernel_rate *rate, const struct peaks *peaks)
{
    struct kernel_cost *cost = &rate->cost;
    double runs_a_second = rate->total_us > 0 ? rate->count / rate->total_us * US_PER_SECOND : NAN;
    rate->compute_share = cost->flops * runs_a_second / compute_peak(peaks, cost);
    if (cost->assumption && rate->compute_share > 1) /* which disproves the assumption */
        cost->flops = cost->bytes = rate->compute_share = NAN;
    rate->memory_share = cost->bytes * runs_a_second / peaks->memory_bytes;
    if (rate->memory_share > 1) {
        rate->memory_share = NAN;
        rate->roof = cost->on_cube && !isnan(rate->compute_share) ? ROOF_COMPUTE : ROOF_CACHE;
    } else if (cost->on_cube ? !isnan(rate->compute_share) : !isnan(rate->memory_share)) {
        rate->roof = rate->memory_share > fmax(rate->compute_share, 0) ? ROOF_MEMORY : ROOF_COMPUTE;
    }
}

static void add_cube_work(struct cube_work *work, const struct peaks *peaks,
                          const struct kernel_cost *cost, double us)
{
    if (isnan(cost->flops)) {
        work->uncounted_us += us;
        return;
    }
    work->flops += cost->flops;
    work->at_peak_us += cost->flops / compute_peak(peaks, cost) * US_PER_SECOND;
    work->kernel_us += us;
}

static void add_kernels(struct roofline *roofline, const struct profile *profile,
                        const struct device *device)
{
    uint32_t *places = memory_resize(NULL, profile->kernels.entries.count, sizeof *places);
    struct interner types = {0}, keys = {0};
    for (uint32_t i = 0; i < profile->kernels.entries.count; i++)
        places[i] = NO_INDEX;
    array_each (task, &device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel)
            continue;
        uint32_t *place = &places[launch_of(profile, task)->kernel];
        if (*place == NO_INDEX) {
            const char *type = kernel_type(profile, kernel);
            const uint32_t key[] = {type ? intern_text(&types, type) : NO_INDEX, kernel->inputs,
                                    kernel->outputs, kernel->hf32};
            *place = intern(&keys, key, sizeof key);
        }
        struct kernel_rate *rate =
            interned_element(*place, &roofline->rates,
                             (struct kernel_rate){kernel, .cost = cost_of_kernel(profile, kernel)});
        double us = to_microseconds(task->duration);
        rate->count++;
        rate->total_us += us;
        if (rate->cost.on_cube)
            add_cube_work(&roofline->whole, &roofline->peaks, &rate->cost, us);
        if (rate->cost.on_cube && step_of_task(device, task))
            add_cube_work(&roofline->steps[task->step], &roofline->peaks, &rate->cost, us);
    }
    memory_release(places);
}

DEFINE_ORDER(took_longer, struct kernel_rate, a->total_us > b->total_us)

struct roofline measure_roofline(const struct profile *profile, const struct device *device,
                                 struct given_peaks given)
{
    struct roofline roofline = {
        peaks_of(profile, device, given),
        .steps = memory_zeroed(device->numbered_steps.count, sizeof *roofline.steps)};
    uint32_t kept = 0;
    add_kernels(&roofline, profile, device);
    array_each (rate, &roofline.rates) {
        place_under_roof(rate, &roofline.peaks);
        roofline.kernel_us += rate->total_us;
        if (isnan(rate->cost.flops) && isnan(rate->cost.bytes))
            roofline.unrated_us += rate->total_us;
        else
            roofline.rates.at[kept++] = *rate;
    }
    roofline.rates.count = kept;
    array_sort(&roofline.rates, took_longer);
    return roofline;
}
