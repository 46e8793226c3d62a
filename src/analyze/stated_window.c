#include "analyze/stated_window.h"

#include "model/contents.h"

static bool is_asked_for(const struct window_request *request, int64_t step)
{
    return request->kind == WINDOW_STEPS && step >= 0 && (uint64_t)step >= request->first_step &&
           (uint64_t)step <= request->last_step;
}

bool cut_stated_figures(struct profile *profile, const struct window_request *request)
{
    if (request->kind == WINDOW_NONE || profile->provenance.saved)
        return false;
    if (request->kind != WINDOW_STEPS && !profile_has(profile, HAS_START_TIMES)) {
        diagnose(&profile->diagnostics, SEVERITY_ERROR, "",
                 format_text("%s: needs a raw capture, or files with the start of each kernel",
                             request->text));
        return false;
    }
    profile->provenance.calls.count = profile->provenance.operators.count = 0;
    array_each (device, &profile->devices) {
        struct stated_figures *stated = &device->stated;
        uint32_t steps = 0, links = 0;
        array_each (step, &stated->steps)
            if (is_asked_for(request, step->number))
                stated->steps.at[steps++] = *step;
        array_each (link, &stated->links)
            if (is_asked_for(request, link->step))
                stated->links.at[links++] = *link;
        stated->steps.count = steps;
        stated->links.count = links;
    }
    return true;
}
