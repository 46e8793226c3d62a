/* What differs between chips, as data. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum task_log { LOG_STARS };

/* Which of the vendor's two exporters a chip's outputs follow. */
enum dialect_id { DIALECT_CPP, DIALECT_PYTHON };

enum { MOST_L2_TERMS = 6 };

/* A sum of L2 cache counters. */
struct l2_sum {
    unsigned count;
    struct {
        uint32_t event;
        int sign;
    } terms[MOST_L2_TERMS];
};

struct l2_formulas {
    struct l2_sum requests, hits, victims;
};

struct chip {
    int platform; /* platform_version in info.json */
    const char *product;
    const char *database_name;
    enum task_log task_log;
    enum dialect_id dialect;
    double counter_mhz;  /* nominal; for captures whose metadata is lost */
    bool separate_cores; /* cube and vector cores have counters of their own */
    bool scales_frequency;
    struct l2_formulas l2;
};

/* NULL for a platform that we do not know. */
const struct chip *chip_for_platform(uint64_t platform);
/* What a capture of an unknown chip is read as. */
const struct chip *unknown_chip(void);
