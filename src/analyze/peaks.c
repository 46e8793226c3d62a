#include "analyze/peaks.h"

#include <math.h>

#include "base/words.h"

/* For one core in one cycle, at 16 bits. CANN's platform_config gives every chip a cube of
 * 16 x 16 x 16 multiply-adds, twice as deep at 8 bits and again at 4, and 128 vector lanes. */
enum { CUBE_FLOPS = 2 * 16 * 16 * 16, VECTOR_FLOPS = 2 * 128 };
enum { PLATFORM_A2 = 5 };

/* Exported kernels come without their chip, but cycles over core time is the frequency times the
 * cores in use. That is believed if the highest is a whole Atlas A2's, which has two vector cores
 * to a cube. Gives cube cores times MHz, or NAN. */
static double cycle_rate_by_metrics(const struct profile *profile, const struct device *device)
{
    static const double CORES[] = {20, 24}, MHZ[] = {1500, 1650, 1800, 1850};
    const double shortest_ns = 5000, tolerance = 0.005; /* the times are rounded */
    const struct metric_plan *plan = &profile->metrics;
    double highest = 0, values[MOST_METRICS];
    for (enum core_kind core = 0; plan->separate_cores && core < CORE_KINDS; core++) {
        int cycles = find_metric(plan, core, TOTAL_CYCLES.name);
        int time = find_metric(plan, core, TOTAL_TIME.name);
        array_each (task, &device->tasks)
            if (cycles >= 0 && time >= 0 && task_metrics(profile, plan, device, task, values) &&
                values[time] >= shortest_ns)
                highest = fmax(highest, values[cycles] / values[time] * NS_PER_US /
                                            (core == CORE_VECTOR ? 2 : 1));
    }
    for (size_t i = 0; i < COUNT_OF(CORES); i++)
        for (size_t j = 0; j < COUNT_OF(MHZ); j++)
            if (fabs(highest / (CORES[i] * MHZ[j]) - 1) < tolerance)
                return CORES[i] * MHZ[j];
    return NAN;
}

static double if_known(double value)
{
    return value > 0 ? value : NAN;
}

struct peaks peaks_of(const struct profile *profile, const struct device *device,
                      struct given_peaks given)
{
    const struct chip *chip = profile->setup.chip;
    const struct device_setup *setup = device->setup ? device->setup : &(struct device_setup){0};
    double cubes = if_known(setup->cores[CORE_CUBE] * setup->nominal_mhz);
    double vectors =
        chip->separate_cores ? if_known(setup->cores[CORE_VECTOR] * setup->nominal_mhz) : cubes;
    struct peaks peaks = {0};
    if (!isnan(cubes)) {
        peaks.source = format_text("%s at %.0f MHz", counted(setup->cores[CORE_CUBE], "core"),
                                   setup->nominal_mhz);
    } else if (device->given_metrics.count &&
               !isnan(cubes = cycle_rate_by_metrics(profile, device))) {
        chip = chip_for_platform(PLATFORM_A2);
        vectors = 2 * cubes;
        peaks.source = "estimated from the kernels' cycle counts";
    }
    double cube = CUBE_FLOPS * cubes * 1e6;
    if (given.tflops > 0) {
        cube = given.tflops * 1e12;
        peaks.source = "as given";
    }
    peaks.cube_flops[PRECISION_UNKNOWN] = NAN;
    peaks.cube_flops[PRECISION_4_BIT] = 4 * cube;
    peaks.cube_flops[PRECISION_8_BIT] = 2 * cube;
    peaks.cube_flops[PRECISION_16_BIT] = cube;
    peaks.cube_flops[PRECISION_HF32] = cube / if_known(chip->hf32_cycles);
    peaks.cube_flops[PRECISION_FP32] = cube / if_known(chip->fp32_cycles);
    peaks.vector_flops = VECTOR_FLOPS * vectors * 1e6;
    peaks.memory_bytes =
        1e9 * if_known(given.gb_per_s > 0 ? given.gb_per_s : chip->memory_gb_per_s);
    return peaks;
}

double compute_peak(const struct peaks *peaks, const struct kernel_cost *cost)
{
    if (cost->on_cube)
        return peaks->cube_flops[cost->precision];
    return cost->precision == PRECISION_16_BIT ? peaks->vector_flops
           : cost->precision >= PRECISION_HF32 ? peaks->vector_flops / 2
                                               : NAN;
}
