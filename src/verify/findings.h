/* What a comparison found, as tables that can be passed on. */
#pragma once

#include "base/table.h"
#include "verify/match.h"

enum verify_table { VERIFY_OUTPUTS, VERIFY_UNKNOWN, VERIFY_KNOWN, VERIFY_SKIPPED, VERIFY_TABLES };

struct verification {
    struct table *tables[VERIFY_TABLES];
    uint64_t agreeing, known, unknown; /* rows */
    bool has_unread; /* a file that should have been compared was not, or in part */
};

/* Adds one capture's findings. */
struct reporter {
    struct verification *result;
    const char *label;
    name_list private; /* words that must not be shown */
};

struct verification empty_verification(void);
/* For a NULL output, the whole capture. */
void add_skipped(struct verification *result, const char *capture, const char *output,
                 const char *reason);
void report_skipped(const struct reporter *reporter, const char *output, const char *reason);
void report_outcome(const struct reporter *reporter, const char *output,
                    const struct dataset *theirs, const struct dataset *ours,
                    const struct part_outcome *outcome);
const char *disclosed_list(const struct reporter *reporter, const name_list *names);
