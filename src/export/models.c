#include "export/export.h"

#include <inttypes.h>

#include "analyze/description.h"
#include "base/sort.h"
#include "io/escape.h"

DEFINE_ORDER(longer_in_model, struct step,
             a->model != b->model ? a->model < b->model
                                  : span_length(a->span) > span_length(b->span))

/* The steps are one model's, longest first. */
static void put_row(struct buffer *out, const struct profile *profile, const char *device,
                    const char *folder, const struct step *steps, uint32_t count)
{
    enum { LONGEST_SHOWN = 5 };
    const struct setup *setup = &profile->setup;
    put_format(out, "NA\t%s\t%s\t%s.%06d\t", device, folder,
               format_date(setup->span.start, "%Y-%m-%d %H:%M:%S"),
               (int)(setup->span.start % NS_PER_SECOND / NS_PER_US));
    if (count)
        put_format(out, "%u\t%u\t", steps->model, count);
    else
        put_text(out, "N/A\tN/A\tN/A");
    for (uint32_t i = 0; i < MIN(count, LONGEST_SHOWN); i++)
        put_format(out, "%s%" PRIu64, i ? "," : "", steps[i].index);
    put_format(out, "\t%" PRId64 "\n", setup->rank);
}

static void put_device(struct buffer *out, const struct profile *profile,
                       const struct device *device)
{
    ARRAY(struct step) steps = {0};
    array_append(&steps, &device->steps);
    array_sort(&steps, longer_in_model);
    uint32_t first = 0, end = 0;
    do {
        while (end < steps.count && steps.at[end].model == steps.at[first].model)
            end++;
        put_row(out, profile, format_text("%u", device->setup->id), device->setup->folder,
                steps.count ? &steps.at[first] : NULL, end - first);
    } while ((first = end) < steps.count);
    array_release(&steps);
}

void put_models(struct buffer *out, const struct profile *profile, const char *path)
{
    put_for_terminal(out, path);
    put_text(out, "\nJob Info\tDevice ID\tDir Name\tCollection Time\tModel ID\tIteration Number\t"
                  "Top Time Iteration\tRank ID\n");
    if (profile->setup.has_host)
        put_row(out, profile, "", "host", NULL, 0);
    array_each (device, &profile->devices)
        put_device(out, profile, device);
}
