/* Whether a capture's folders are of one run. */
#include <stdlib.h>

#include "read/link/linker.h"

void check_folders_belong(struct profile *profile)
{
    const int64_t longest_start_up = 10 * NS_PER_SECOND;
    const struct setup *setup = &profile->setup;
    array_each (device, &setup->devices) {
        const char *cause = NULL;
        if (device->pid && setup->pid && device->pid != setup->pid)
            cause = format_text("recorded by process %u, but the rest by process %u", device->pid,
                                setup->pid);
        else if (span_length(device->span) < 0 || span_length(setup->span) < 0)
            cause = "end_info is earlier than start_info";
        else if (lie_apart(device->span, setup->span))
            cause = "recorded at another time than the rest";
        if (cause)
            diagnose(&profile->diagnostics, SEVERITY_WARNING, device->folder,
                     format_text("%s; files of two runs are probably mixed, so names and times "
                                 "may be wrong",
                                 cause));
        else if (llabs(device->anchor - device->span.start) > longest_start_up ||
                 device->span.start - setup->span.start < -longest_start_up)
            diagnose(&profile->diagnostics, SEVERITY_NOTE, device->folder,
                     "start_info and the other clock files are over 10 s apart; if one is from "
                     "another run, times are shifted");
    }
}
