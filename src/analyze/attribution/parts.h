/* What fills the tables of attribution.h. The parts run side by side. */
#pragma once

#include "analyze/peaks.h"
#include "model/summary.h"

struct attribution {
    const struct profile *profile;
    const struct device *device;
    struct table *const *tables;
    summary_table_set wanted;
    struct given_peaks peaks;
    const char *notes[SUMMARY_TABLES];
};

static inline bool wants(const struct attribution *job, enum summary_table which)
{
    return job->wanted & TABLE_BIT(which);
}

static inline void add_percent(struct table *table, double part, double whole)
{
    add_real(table, 100 * part / whole, 2);
}

/* From the capture's start, as --time counts. */
static inline void add_offset(struct table *table, const struct profile *profile, instant time)
{
    if (time == NO_INSTANT)
        add_none(table);
    else
        add_duration(table, time - profile->setup.span.start);
}

#define WORK_COLUMNS "self_us,total_us,self_percent,total_percent,tasks,communication_us"
#define CALLER_COLUMNS "name,within,count," WORK_COLUMNS ",backward_us,host_us"
#define LINE_COLUMNS "name," WORK_COLUMNS ",backward_us"
#define RANGE_COLUMNS "name,kind,count," WORK_COLUMNS ",host_us"
void fill_caller_tables(struct attribution *job);

#define SEQUENCE_COLUMNS "kernels,count,total_us,share_percent,mean_us,sequence,span_us,offset_us"
void fill_sequences(struct attribution *job);

#define EFFICIENCY_COLUMNS                                                                         \
    "name,shape,count,total_us,tflops,memory_gb_per_s,roof,roof_percent,compute_percent,"          \
    "memory_percent,types,flops,bytes,assumption"
#define PEAK_SHARE_COLUMNS                                                                         \
    "step,duration_us,tflops,peak_percent,cube_us,cube_peak_percent,uncounted_us,flops,"           \
    "peak_tflops,peak_gb_per_s,peak_source"
void fill_efficiency_tables(struct attribution *job);

#define MEMORY_COLUMNS                                                                             \
    "pool,allocated_mb,allocated_offset_us,allocated_step,reserved_mb,reserved_offset_us,"         \
    "reserved_step"
#define HOLDER_COLUMNS "pool,name,size_mb,share_percent,blocks,largest_mb"
void fill_memory_tables(struct attribution *job);
