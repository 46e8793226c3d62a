/* What differs between chips, as data. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum task_log {
    LOG_STARS,
    LOG_STARS_WIDE, /* task ids are 32 bits and unique across streams; records name no stream */
    LOG_HWTS,
};

/* Which events the metric groups are made of. */
enum metric_set { METRICS_A2, METRICS_OLDER, METRICS_310P, METRICS_950 };

/* Which of the vendor's two exporters a chip's outputs follow. */
enum dialect_id { DIALECT_CPP, DIALECT_PYTHON };

enum { MOST_L2_TERMS = 2 };

/* A sum of some of a task's counters. */
struct event_sum {
    unsigned count;
    struct {
        uint32_t event;
        int sign;
    } terms[MOST_L2_TERMS];
};

struct l2_formulas {
    struct event_sum requests, hits, victims;
};

struct chip {
    int64_t platform; /* platform_version in info.json */
    const char *product;
    enum task_log task_log;
    enum dialect_id dialect;
    double counter_mhz;      /* nominal; for captures whose metadata is lost */
    bool separate_cores;     /* cube and vector cores have counters of their own */
    bool scales_frequency;   /* the timeline has AI Core Freq */
    bool coarse_core_time;   /* the vendor rounds it to 0.01 us */
    bool cpu_tasks_in_track; /* AI CPU tasks bypass the task log */
    enum metric_set metrics;
    unsigned first_vector_core; /* in samples; 0 if there are none */
    unsigned ddr_beat_bytes;
    /* For peaks; 0 if not known. docs/attribution.md has their sources. */
    unsigned hf32_cycles, fp32_cycles; /* of a cube core, for what takes one at 16 bits */
    double memory_gb_per_s;            /* of the fastest part */
    struct l2_formulas l2;
};

/* NULL for a platform that we do not know. */
const struct chip *chip_for_platform(uint64_t platform);
/* What a capture of an unknown chip is read as. */
const struct chip *unknown_chip(void);
