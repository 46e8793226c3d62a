#include "read/import/identity.h"

#include <ctype.h>

#include "base/number.h"
#include "io/files.h"
#include "io/json.h"
#include "io/mounts.h"
#include "read/import/placement.h"

enum { LARGEST_INFO = 16 << 20 };

/* The vendor writes numbers as texts at will. -1 if it is neither. */
static int64_t whole_at(const cJSON *object, const char *key)
{
    const char *text = json_string_at(object, key);
    uint64_t number;
    return text && parse_unsigned(text, &number) && number < INT32_MAX ? (int64_t)number
                                                                       : json_count_at(object, key);
}

static void use_machine(const cJSON *root, void *context)
{
    struct builder *builder = context;
    struct setup *setup = &builder->profile->setup;
    const struct chip *chip = chip_for_platform((uint64_t)whole_at(root, "platform_version"));
    const char *host = json_string_at(root, "hostname");
    int64_t rank = whole_at(root, "rank_id");
    setup->chip = chip ? chip : setup->chip;
    setup->host_name = host ? profile_text(builder->profile, builder_text(builder, host)) : "";
    setup->rank = rank < INT32_MAX && setup->rank == NO_RANK ? rank : setup->rank;
    setup->driver = (uint64_t)MAX(0, whole_at(root, "drvVersion"));
    setup->pid = (uint32_t)MAX(0, whole_at(root, "pid"));
}

static void use_framework(const cJSON *root, void *context)
{
    struct profile *profile = ((struct builder *)context)->profile;
    const cJSON *config = json_child(json_child(root, "config"), "experimental_config");
    const char *level = json_string_at(config, "_profiler_level");
    level =
        level ? level : json_string_at(json_child(root, "profiler_parameters"), "profiler_level");
    profile->framework.kind =
        json_child(root, "ms_version") ? FRAMEWORK_MINDSPORE : FRAMEWORK_TORCH;
    profile->provenance.has_no_level = !level;
    profile->setup.level0 = level && same_text(level, "Level0");
}

/* An export to another place leaves the capture's metadata behind, but its manifest repeats it. */
static void use_manifest(const cJSON *root, void *context)
{
    struct builder *builder = context;
    struct setup *setup = &builder->profile->setup;
    const char *writer = json_string_at(root, "written_by"), *host = json_string_at(root, "host");
    int64_t rank = json_count_at(root, "rank");
    if (!writer || !starts_with(writer, "msprof-parse"))
        return;
    if (setup->rank == NO_RANK && rank < INT32_MAX)
        setup->rank = rank;
    if (!*setup->host_name && host)
        setup->host_name = profile_text(builder->profile, builder_text(builder, host));
}

static void read_manifests(struct builder *builder, const char *folder)
{
    static const char *const PLACES[] = {".", "ASCEND_PROFILER_OUTPUT",
                                         "mindstudio_profiler_output"};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        read_json_object(format_text("%s/%s/manifest.json", folder, PLACES[i]), LARGEST_INFO,
                         use_manifest, builder);
}

/* A capture's folders keep their info.json when its raw data is deleted. */
// NOLINTNEXTLINE(misc-no-recursion)
static void read_folder(struct builder *builder, const char *folder, bool may_hold_capture)
{
    name_list names = {0};
    uint32_t captures = 0;
    list_folder(folder, false, &names);
    array_each (name, &names)
        captures += starts_with(*name, "PROF_");
    array_each (name, &names) {
        const char *path = path_join(folder, *name);
        if (starts_with(*name, "profiler_info") && ends_with(*name, ".json"))
            read_json_object(path, LARGEST_INFO, use_framework, builder);
        else if (starts_with(*name, "device_"))
            read_json_object(format_text("%s/info.json.%s", path, *name + strlen("device_")),
                             LARGEST_INFO, use_machine, builder);
        else if (may_hold_capture && captures == 1 && starts_with(*name, "PROF_") &&
                 list_holds(&names, "ASCEND_PROFILER_OUTPUT"))
            read_folder(builder, path, false);
    }
}

void read_identity(struct builder *builder, const struct exported_run *run)
{
    struct profile *profile = builder->profile;
    profile->setup = (struct setup){.chip = unknown_chip(),
                                    .rank = NO_RANK,
                                    .placement = NO_PLACEMENT,
                                    .host_name = "",
                                    .host_uid = "",
                                    .program = "",
                                    .metric_groups = {"", ""}};
    profile->provenance.has_no_level = true;
    if (run->has_metadata)
        read_folder(builder, run->folder, true);
}

/* The number after the last "rank" in the name, as in rank_3_ascend_pt. */
static int64_t rank_in_name(const char *name)
{
    int64_t rank = NO_RANK;
    for (const char *at = name; (at = strcasestr(at, "rank"));) {
        uint64_t number;
        at += strlen("rank");
        at += *at == '_' || *at == '-';
        if (isdigit((unsigned char)*at) && scan_unsigned(&at, &number) && number < INT32_MAX)
            rank = (int64_t)number;
    }
    return rank;
}

/* HOST_PID_TIME_ascend_pt is the frameworks' default name. */
static text_id host_in_name(struct texts *texts, const char *name)
{
    const char *end = strstr(name, "_ascend_");
    for (int numbers = 0; end && numbers < 2; numbers++) {
        const char *digits = end;
        while (digits > name && isdigit((unsigned char)digits[-1]))
            digits--;
        end = digits < end && digits > name + 1 && digits[-1] == '_' ? digits - 1 : NULL;
    }
    return end ? text_add_bytes(texts, name, (size_t)(end - name)) : TEXT_EMPTY;
}

static bool has_types(const struct profile *profile)
{
    return array_find(entry, &profile->kernels.entries,
                      ((const struct kernel *)(const void *)entry->at)->op_type != TEXT_NA);
}

void complete_identity(struct builder *builder, const struct exported_run *run)
{
    struct profile *profile = builder->profile;
    struct setup *setup = &profile->setup;
    const char *name = basename(resolved_path(run->folder));
    if (setup->rank == NO_RANK && !is_folder(run->path))
        setup->rank = rank_in_name(basename(run->path));
    if (run->has_metadata)
        read_placement(run->folder, &setup->rank, &setup->placement);
    read_manifests(builder, run->folder);
    if (setup->rank == NO_RANK)
        setup->rank = rank_in_name(name);
    if (!*setup->host_name)
        setup->host_name = profile_text(profile, host_in_name(&profile->texts, name));
    if (profile->provenance.has_no_level && !lacks(builder, PART_KERNEL_DETAILS)) {
        profile->provenance.has_no_level = false;
        setup->level0 = !has_types(profile);
    }
    struct framework *framework = &profile->framework;
    if (framework->kind == FRAMEWORK_NONE && framework->operators.count)
        framework->kind = ends_with(name, "_ascend_ms") ? FRAMEWORK_MINDSPORE : FRAMEWORK_TORCH;
    framework->level0 = setup->level0;
}
