/* From what the user asked for to the times that it means, on the host and on the devices. */
#include "analyze/window.h"

#include <inttypes.h>

#include "analyze/inferred_steps.h"
#include "analyze/intervals.h"
#include "base/sort.h"

DEFINE_ORDER(starts_before, struct interval, a->start < b->start)

static interval_list as_set(interval_list spans)
{
    interval_list set = {0};
    array_sort(&spans, starts_before);
    array_each (span, &spans)
        if (span->start < span->end)
            extend_set(&set, *span);
    return set;
}

/* When the operator began that asked for the task, or else its launch; or NO_INSTANT. */
static instant operator_start(const struct profile *profile, const struct task *task)
{
    const struct launch *launch = origin_of(profile, task);
    const struct framework *framework = &profile->framework;
    if (!launch)
        return NO_INSTANT;
    uint32_t owner = operator_of_call(framework, launch->call);
    return owner == NO_INDEX ? launch->time : framework->operators.at[owner].span.start;
}

/* For each span of one side, the hull of its tasks on the other side. */
static interval_list other_side(const struct profile *profile, const interval_list *set,
                                bool from_host)
{
    interval_list hulls = {0};
    for (uint32_t i = 0; i < set->count; i++)
        array_push(&hulls, NO_SPAN);
    array_each (device, &profile->devices) {
        array_each (task, &device->tasks) {
            instant asked = operator_start(profile, task);
            uint32_t place =
                asked == NO_INSTANT ? NO_INDEX : set_place(set, from_host ? asked : task->start);
            if (place < hulls.count)
                widen(&hulls.at[place],
                      from_host
                          ? (struct interval){task->start, MAX(task_end(task), task->start + 1)}
                          : (struct interval){asked, asked + 1});
        }
    }
    return hulls;
}

static const char *find_steps(const struct profile *profile, const struct window_request *request,
                              struct window *window)
{
    uint64_t least = UINT64_MAX, most = 0;
    struct interval host = NO_SPAN, on_devices = NO_SPAN;
    const char *why_none = "there are no kernels";
    array_each (device, &profile->devices) {
        const char *finding = request->of_model ? NULL : infer_steps(profile, device);
        why_none = finding ? finding : why_none;
        step_list steps =
            request->of_model ? model_steps(device, request->model) : device->numbered_steps;
        array_each (step, &steps) {
            least = MIN(least, step->number);
            most = MAX(most, step->number);
            if (step->number < request->first_step || step->number > request->last_step)
                continue;
            widen(&host, step->host);
            widen(&on_devices, step->span);
        }
    }
    if (least > most)
        return request->of_model
                   ? "that model has no iteration here; --query=on lists the models"
                   : format_text("the capture has no steps (%s); try --time or --range", why_none);
    if (on_devices.start > on_devices.end)
        return format_text("no such step: the capture has steps %" PRIu64 " to %" PRIu64, least,
                           most);
    array_push(&window->device, on_devices);
    window->by_step = !request->of_model;
    window->first_step = request->first_step;
    window->last_step = request->last_step;
    if (host.start > host.end) {
        interval_list launches = other_side(profile, &window->device, false);
        array_each (span, &launches)
            host = *span;
    }
    array_push(&window->host, host.start <= host.end ? host : on_devices);
    return NULL;
}

static struct interval asked_time(const struct profile *profile, struct interval span)
{
    span.start += span.start < EPOCH_LIKE ? profile->setup.span.start : 0;
    span.end += span.end < EPOCH_LIKE ? profile->setup.span.start : 0;
    return span;
}

static const char *find_time(const struct profile *profile, const struct window_request *request,
                             struct window *window)
{
    struct interval whole = profile->setup.span, span = asked_time(profile, request->time);
    if (span.start >= whole.end || span.end <= whole.start || span.start >= span.end)
        return format_text("outside the capture, which lasts %.3f ms",
                           (double)span_length(whole) / 1e6);
    array_push(&window->device, span);
    window->host = window->device;
    return NULL;
}

static const char *find_range(const struct profile *profile, const struct window_request *request,
                              struct window *window)
{
    text_id name = find_interned(&profile->texts.table, request->range, strlen(request->range));
    interval_list host_only = {0};
    array_each (mark, &profile->marks) {
        if (mark->message != name)
            continue;
        array_push(&window->host, mark->span);
        if (!mark->reached_device)
            array_push(&host_only, mark->span);
    }
    array_each (range, &profile->framework.operators) {
        if (label_of(&profile->framework, range)->name != name)
            continue;
        array_push(&window->host, range->span);
        array_push(&host_only, range->span);
    }
    if (!as_set(window->host).count)
        return window->host.count ? "that mark is an instant, not a range"
                                  : "no mark and no framework operator has that name";
    host_only = as_set(host_only);
    window->device = other_side(profile, &host_only, true);
    array_each (device, &profile->devices)
        array_each (passage, &device->marks)
            if (passage->mark != NO_INDEX && profile->marks.at[passage->mark].message == name)
                array_push(&window->device, passage->span);
    return NULL;
}

interval_list locate_window(const struct profile *profile, const struct window_request *request)
{
    struct window window = {0};
    if (request->kind == WINDOW_TIME)
        array_push(&window.host, asked_time(profile, request->time));
    if (request->kind == WINDOW_RANGE)
        find_range(profile, request, &window);
    array_append(&window.host, &window.device);
    if (request->kind != WINDOW_STEPS)
        return window.host;
    array_each (step, &profile->framework.steps)
        if (step->number >= request->first_step && step->number <= request->last_step)
            array_push(&window.host, step->host);
    for (uint32_t i = 0; !profile->framework.steps.count && i < profile->devices.count; i++)
        array_each (step, &profile->devices.at[i].steps)
            if (step->index >= request->first_step && step->index <= request->last_step)
                array_push(&window.host, step->span);
    return window.host;
}

void apply_window(struct profile *profile, const struct window_request *request)
{
    static const char *(*const FIND[])(const struct profile *, const struct window_request *,
                                       struct window *) = {
        [WINDOW_STEPS] = find_steps, [WINDOW_TIME] = find_time, [WINDOW_RANGE] = find_range};
    struct window window = {0};
    if (request->kind == WINDOW_NONE)
        return;
    const char *problem = FIND[request->kind](profile, request, &window);
    if (problem) {
        diagnose(&profile->diagnostics, SEVERITY_ERROR, "",
                 format_text("%s: %s", request->text, problem));
        return;
    }
    window.text = request->text;
    window.host = as_set(window.host);
    window.device = as_set(window.device);
    profile->window = window;
    cut_to_window(profile);
}
