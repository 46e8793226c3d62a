#include "analyze/tracks.h"

#include "analyze/kernel_types.h"
#include "analyze/overlap.h"
#include "base/sort.h"

struct track_listing {
    const struct profile *profile;
    const struct device *device;
    struct slice_track track;
    struct map subject_of_key;
};

/* True if its subject is new, and so needs its row. */
static bool add_slice(struct track_listing *listing, uint64_t key, struct track_slice slice)
{
    uint32_t fresh = (uint32_t)listing->subject_of_key.count;
    slice.subject = map_get_or_put(&listing->subject_of_key, key, fresh);
    slice.span.end = MAX(slice.span.end, slice.span.start);
    array_push(&listing->track.slices, slice);
    return slice.subject == fresh;
}

static bool add_host_slice(struct track_listing *listing, uint64_t key, struct interval span,
                           uint32_t thread)
{
    int64_t offset = listing->device->clock_offset;
    return add_slice(listing, key,
                     (struct track_slice){.span = {span.start - offset, span.end - offset},
                                          .lane = thread,
                                          .step = NO_INDEX});
}

static void add_name(struct track_listing *listing, text_id name)
{
    add_text(listing->track.subjects, profile_text(listing->profile, name));
}

static void add_if_recorded(struct track_listing *listing, text_id text)
{
    add_if_given(listing->track.subjects,
                 text == TEXT_NA ? NULL : profile_text(listing->profile, text));
}

static void list_marks(struct track_listing *listing)
{
    array_each (mark, &listing->profile->marks)
        if (add_host_slice(listing, mark->message, mark->span, mark->thread))
            add_name(listing, mark->message);
}

static void list_operators(struct track_listing *listing)
{
    const struct framework *framework = &listing->profile->framework;
    array_each (range, &framework->operators) {
        const struct label *label = label_of(framework, range);
        if (range->hidden || !add_host_slice(listing, pair_key(label->name, label->shapes),
                                             range->span, range->thread))
            continue;
        add_name(listing, label->name);
        add_if_recorded(listing, label->shapes);
    }
}

static void list_calls(struct track_listing *listing)
{
    const struct profile *profile = listing->profile;
    array_each (call, &profile->calls) {
        uint16_t level = kind_of_call(profile, call)->level;
        if (call->flags & CALL_HIDDEN ||
            !add_host_slice(listing, pair_key(call_name(profile, call), level),
                            (struct interval){call->start, call_end(profile, call)},
                            site_of(profile, call)->thread))
            continue;
        add_name(listing, call_name(profile, call));
        add_text(listing->track.subjects, term_or_number(API_LEVELS, level));
    }
}

static void list_device_marks(struct track_listing *listing)
{
    array_each (passage, &listing->device->marks) {
        text_id name =
            passage->mark == NO_INDEX ? TEXT_NA : listing->profile->marks.at[passage->mark].message;
        if (add_slice(listing, name,
                      (struct track_slice){
                          .span = passage->span, .lane = passage->task.stream, .step = NO_INDEX}))
            add_name(listing, name);
    }
}

static void add_tensors_of(struct track_listing *listing, tensors_id tensors)
{
    const struct profile *profile = listing->profile;
    for (enum tensor_part part = 0; part < TENSOR_PARTS; part++) {
        struct buffer text = {0};
        put_tensors(&text, &profile->texts, tensors_of(&profile->tensors, tensors), part);
        add_text(listing->track.subjects,
                 tensors == NO_TENSORS ? NULL : format_text("%s", buffer_text(&text)));
        buffer_release(&text);
    }
}

static void list_kernels(struct track_listing *listing)
{
    const struct profile *profile = listing->profile;
    struct table *subjects = listing->track.subjects;
    array_each (task, &listing->device->tasks) {
        const struct kernel *kernel = operator_of(profile, task);
        if (!kernel ||
            !add_slice(listing,
                       pair_key(launch_of(profile, task)->kernel, task_class(profile, task)),
                       (struct track_slice){.span = {task->start, task_end(task)},
                                            .lane = task->id.stream,
                                            .step = task->step,
                                            .source = array_index(&listing->device->tasks, task)}))
            continue;
        add_name(listing, kernel->name);
        add_text(subjects, kernel_type(profile, kernel));
        add_if_given(subjects, kernel_core(profile, task));
        add_tensors_of(listing, kernel->inputs);
        add_tensors_of(listing, kernel->outputs);
        add_known(subjects, kernel->blocks ? (int64_t)kernel->blocks : -1);
    }
}

static void list_collectives(struct track_listing *listing)
{
    struct interner types = {0};
    array_each (collective, &listing->device->collectives) {
        uint32_t type = intern_collective_type(listing->profile, collective, &types);
        if (!add_slice(listing, pair_key(type, collective->fused),
                       (struct track_slice){
                           .span = collective->span,
                           .step = collective->step,
                           .source = array_index(&listing->device->collectives, collective)}))
            continue;
        add_text(listing->track.subjects, interned(&types, type));
        add_text(listing->track.subjects, collective->fused ? "a fused kernel" : NULL);
    }
}

DEFINE_ORDER(outer_first, struct track_slice,
             a->span.start != b->span.start ? a->span.start < b->span.start
                                            : a->span.end > b->span.end)

struct slice_track list_track(const struct profile *profile, const struct device *device,
                              enum track_kind kind)
{
    static const struct {
        const char *name, *columns;
        void (*list)(struct track_listing *listing);
    } KINDS[TRACK_KINDS] = {
        [TRACK_MARKS] = {"marks", "name", list_marks},
        [TRACK_OPERATORS] = {"operators", "name,shape", list_operators},
        [TRACK_CALLS] = {"calls", "name,level", list_calls},
        [TRACK_DEVICE_MARKS] = {"device_marks", "name", list_device_marks},
        [TRACK_KERNELS] = {"kernels",
                           "name,type,core,shape,types,formats,output_shape,output_types,"
                           "output_formats,blocks",
                           list_kernels},
        [TRACK_COLLECTIVES] = {"collectives", "name,part_of", list_collectives},
    };
    struct track_listing listing = {
        profile, device, .track.subjects = table_create(KINDS[kind].name, KINDS[kind].columns)};
    KINDS[kind].list(&listing);
    array_sort(&listing.track.slices, outer_first);
    map_release(&listing.subject_of_key);
    return listing.track;
}

struct interval measure_bands(const struct profile *profile, const struct device *device,
                              interval_list bands[BANDS])
{
    struct work_span work = measure_work(profile, device);
    struct interval whole = profile->setup.span, focus = work.span;
    interval_list taken = {0};
    array_each (step, &device->numbered_steps)
        widen(&focus, step->span);
    widen(&whole, focus);
    if (work.span.start <= work.span.end)
        array_push(&taken, work.span);
    bands[BAND_COMPUTING] = work.overlap.sets[COMPUTING];
    bands[BAND_COMMUNICATION] = work.overlap.sets[EXPOSED_COMMUNICATION];
    bands[BAND_IDLE] = work.overlap.sets[FREE];
    bands[BAND_OUTSIDE_WORK] = (interval_list){0};
    if (whole.start >= whole.end)
        return focus;
    interval_list all = {&whole, 1, 1};
    if (profile->window.text) {
        interval_list unseen = set_difference(&all, &profile->window.device);
        interval_list cut = set_union(&device->cut_computing, &device->cut_communication);
        unseen = set_union(&unseen, &cut);
        taken = set_union(&taken, &unseen);
    }
    bands[BAND_OUTSIDE_WORK] = set_difference(&all, &taken);
    return focus;
}
