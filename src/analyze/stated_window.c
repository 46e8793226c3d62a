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
        diagnose_format(&profile->diagnostics, SEVERITY_ERROR, "",
                        "%s: needs a raw capture, or files with the start of each kernel",
                        request->text);
        return false;
    }
    profile->provenance.calls.count = profile->provenance.operators.count = 0;
    array_each (device, &profile->devices) {
        array_keep(step, &device->stated.steps, is_asked_for(request, step->number));
        array_keep(link, &device->stated.links, is_asked_for(request, link->step));
    }
    return true;
}
