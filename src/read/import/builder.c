#include "read/import/builder.h"

#include <math.h>

#include "base/number.h"

struct device *device_for(struct builder *builder, int64_t id)
{
    struct profile *profile = builder->profile;
    struct device *first = profile->devices.at;
    if (first && id < 0)
        return first;
    if (first && first->stated.has_no_id) { /* this file knows what the earlier ones did not */
        first->stated.has_no_id = false;
        profile->setup.devices.at[0].id = (uint32_t)id;
        map_put(&builder->device_of_id, (uint32_t)id, 0);
    }
    uint32_t place =
        id < 0 ? 0 : map_get_or_put(&builder->device_of_id, (uint32_t)id, profile->devices.count);
    if (place == profile->devices.count) {
        array_push(&profile->setup.devices,
                   (struct device_setup){.id = (uint32_t)MAX(id, 0), .folder = ""});
        array_push(&profile->devices, (struct device){.stated.has_no_id = id < 0});
    }
    return &profile->devices.at[place];
}

uint32_t add_kernel(struct builder *builder, struct kernel kernel)
{
    const char *name = profile_text(builder->profile, kernel.name);
    if (ends_with(name, "AicpuKernel"))
        kernel.flags |= KERNEL_SCHEDULES | KERNEL_COMMUNICATES;
    if (ends_with(name, "AivKernel"))
        kernel.flags |= KERNEL_COMMUNICATES;
    return intern(&builder->profile->kernels, &kernel, sizeof kernel);
}

uint32_t add_movement(struct builder *builder, struct movement movement)
{
    return intern(&builder->profile->movements, &movement, sizeof movement);
}

static uint16_t flags_of_type(const char *type)
{
    return starts_with(type, "PROFILING_")   ? LAUNCH_BOOKKEEPING
           : same_text(type, "MEMCPY_ASYNC") ? LAUNCH_COPY
                                             : 0;
}

struct task *add_task(struct builder *builder, struct device *device, struct imported_task task)
{
    struct profile *profile = builder->profile;
    uint16_t flags = task.flags | LAUNCH_RAN;
    if (task.kernel == NO_INDEX)
        flags |= flags_of_type(profile_text(profile, task.type));
    builder->giving |= PART_TASKS;
    uint32_t kind =
        add_launch_kind(profile, (struct launch_kind){.type = task.type, .model = task.model});
    array_push(&profile->launches, (struct launch){.time = NO_INSTANT,
                                                   .id = task.id,
                                                   .call = task.call,
                                                   .kernel = task.kernel,
                                                   .movement = task.movement,
                                                   .kind = kind,
                                                   .flags = flags});
    return array_add(
        &device->tasks,
        (struct task){.start = task.start,
                      .duration = task.duration,
                      .id = task.id,
                      .launch = profile->launches.count - 1,
                      .counters = NO_INDEX,
                      .step = NO_INDEX,
                      .device_type = task.type,
                      .entry_type = task.kernel == NO_INDEX ? ENTRY_PLACE_HOLDER : ENTRY_AI_CORE});
}

double *add_metric_row(struct builder *builder, struct device *device, struct task *task)
{
    uint32_t columns = builder->profile->metrics.columns.count, first = device->given_metrics.count;
    if (!columns)
        return NULL;
    task->counters = first / columns;
    device->has_counters = true;
    for (uint32_t i = 0; i < columns; i++)
        array_push(&device->given_metrics, NAN);
    return &device->given_metrics.at[first];
}

struct collective *add_collective(struct builder *builder, struct device *device, text_id name,
                                  struct interval span)
{
    builder->giving |= PART_COLLECTIVES;
    return array_add(&device->collectives,
                     (struct collective){
                         .span = span,
                         .name = name,
                         .call = NO_INDEX,
                         .model = NO_MODEL,
                         .step = NO_INDEX,
                         .point_to_point = is_point_to_point(profile_text(builder->profile, name)),
                     });
}

void add_transfer(struct builder *builder, struct device *device, uint32_t collective,
                  uint32_t task, bool is_master)
{
    const struct profile *profile = builder->profile;
    struct transfer transfer = {.task = task,
                                .movement = launch_of(profile, &device->tasks.at[task])->movement,
                                .collective = collective,
                                .is_master = is_master};
    transfer.plane = movement_of(profile, &transfer)->plane;
    builder->giving |= PART_TRANSFERS;
    array_push(&device->transfers, transfer);
}

static struct call_kind describe_call(const struct profile *profile, uint16_t level, text_id name)
{
    const char *text = profile_text(profile, name);
    return (struct call_kind){.level = level,
                              .mode = name,
                              .name = name,
                              .orders_streams = same_text(text, "aclrtRecordEvent") ||
                                                same_text(text, "aclrtStreamWaitEvent")};
}

uint32_t add_call(struct builder *builder, uint16_t level, text_id name, struct interval span,
                  uint32_t thread)
{
    struct profile *profile = builder->profile;
    const struct call_kind *kind =
        map_element(&builder->kind_of_name, pair_key(level, name), &profile->call_kinds,
                    describe_call(profile, level, name));
    const struct call_site site = {.thread = thread,
                                   .kind = array_index(&profile->call_kinds, kind),
                                   .item = level == LEVEL_COMMUNICATION ? name : TEXT_NA};
    builder->giving |= PART_CALLS;
    array_push(&profile->calls,
               make_call(&profile->call_sites, add_call_site(&profile->call_sites, site),
                         span.start, span_duration(span)));
    return profile->calls.count - 1;
}

void set_call_item(struct profile *profile, struct call *call, text_id item)
{
    struct call_site site = *site_of(profile, call);
    site.item = item;
    set_call_site(call, add_call_site(&profile->call_sites, site));
}

uint32_t add_label(struct builder *builder, struct label label)
{
    static const char STEP[] = "ProfilerStep#";
    struct framework *framework = &builder->profile->framework;
    const text_id identity[] = {label.name,    label.shapes, label.types,       label.stack,
                                label.modules, label.flops,  label.custom_info, label.is_python};
    uint32_t index = intern(&builder->labels, identity, sizeof identity);
    if (index == framework->labels.count) {
        const char *name = profile_text(builder->profile, label.name), *step = strstr(name, STEP);
        label.launches = strstr(name, "KernelLaunch") || strstr(name, "LaunchTask");
        label.is_step = step && parse_unsigned(step + strlen(STEP), &label.step);
        array_push(&framework->labels, label);
    }
    return index;
}

struct range *add_range(struct builder *builder, range_list *list, uint32_t label,
                        struct interval span, uint32_t thread, uint64_t number)
{
    builder->giving |= PART_OPERATORS;
    return array_add(list, (struct range){.span = span,
                                          .number = number,
                                          .pid = builder->profile->setup.pid,
                                          .thread = thread,
                                          .label = label,
                                          .link = NO_INDEX});
}

void add_host_step(struct builder *builder, uint64_t number, struct interval span)
{
    array_push(&builder->profile->framework.steps,
               (struct framework_step){.number = number, .host = span});
}

struct step *add_device_step(struct device *device, uint64_t number, uint32_t model,
                             struct interval span)
{
    return array_add(&device->steps, (struct step){.span = span,
                                                   .forward_start = NO_INSTANT,
                                                   .backward_end = NO_INSTANT,
                                                   .index = number,
                                                   .model = model});
}

uint32_t numbered_step_for(struct builder *builder, struct device *device, int64_t number)
{
    if (number < 0)
        return NO_INDEX;
    uint64_t key = pair_key(array_index(&builder->profile->devices, device), (uint32_t)number);
    device->step_source = STEPS_OF_FRAMEWORK;
    const struct numbered_step *step = map_element(
        &builder->step_of_number, key, &device->numbered_steps,
        (struct numbered_step){.number = (uint64_t)number, .span = NO_SPAN, .host = NO_SPAN});
    return array_index(&device->numbered_steps, step);
}

void add_memory_event(struct builder *builder, struct memory_event event)
{
    builder->giving |= PART_MEMORY;
    array_push(&builder->profile->framework.memory, event);
}
