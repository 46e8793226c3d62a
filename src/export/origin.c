#include "export/origin.h"

#include <inttypes.h>

#include "export/outputs.h"

/* A sum, so that the order of the parts does not matter. */
static void add_part(struct raw_states *states, bool is_frameworks, uint64_t bytes,
                     const char *description)
{
    uint32_t checksum = checksum_of(description);
    states->with_framework.bytes += bytes;
    states->with_framework.checksum += checksum;
    if (is_frameworks)
        return;
    states->of_capture.bytes += bytes;
    states->of_capture.checksum += checksum;
}

struct raw_states measure_raw(const tally_list *tallies, const diagnostic_list *diagnostics)
{
    struct raw_states states = {0};
    array_each (tally, tallies)
        add_part(&states, same_text(tally->folder, "FRAMEWORK"), tally->bytes,
                 format_text("%s/%s %" PRIu64 " %" PRIu64, tally->folder, tally->kind, tally->bytes,
                             tally->skipped));
    array_each (diagnostic, diagnostics)
        if (diagnostic->severity == SEVERITY_WARNING)
            add_part(&states, starts_with(diagnostic->file, "../"), 0, "damage");
    return states;
}

struct raw_state raw_behind(const struct raw_states *states, const char *folder, const char *kind,
                            const char *window)
{
    bool may_be_frameworks_step = window && !starts_with(window, "--time");
    return may_be_frameworks_step || same_text(folder, RUN_OUTPUT_FOLDER) ||
                   same_text(kind, PERFETTO.kind)
               ? states->with_framework
               : states->of_capture;
}
