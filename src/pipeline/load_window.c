#include "pipeline/load_window.h"

#include "model/contents.h"
#include "pipeline/memory_need.h"
#include "pipeline/piece_choice.h"
#include "read/decode/kinds.h"
#include "read/link/link.h"
#include "read/link/origins.h"

const char *obstacle_to_windows(const struct capture *capture, const struct setup *setup)
{
    static const struct {
        const struct kind *kind;
        const char *why;
    } JOINED_ACROSS_TIME[] = {{&CAPTURED_STREAMS, "it runs graphs"},
                              {&CAPTURED_STREAMS_V2, "it runs graphs"},
                              {&CAPTURED_OPERATORS, "it runs graphs"},
                              {&CAPTURED_OPERATORS_PADDED, "it runs graphs"},
                              {&FUSIONS, "it runs graphs"},
                              {&AICPU_GROUPS, "the AI CPU drives its communication"},
                              {&L2_CACHE, "it has L2 cache counters"}};
    if (!setup->has_host || setup->devices.count != 1)
        return "it is not of one host and one device";
    if (setup->chip->task_log != LOG_STARS)
        return "of its chip's task log";
    array_each (folder, &capture->folders)
        array_each (stream, &folder->streams)
            for (size_t i = 0; i < COUNT_OF(JOINED_ACROSS_TIME); i++)
                if (stream->bytes && kind_reads(JOINED_ACROSS_TIME[i].kind, setup, folder, stream))
                    return JOINED_ACROSS_TIME[i].why;
    return NULL;
}

static const char *obstacle_in_outline(const struct profile *outline,
                                       const struct device_records *device)
{
    array_each (step, &outline->devices.at->steps)
        if (step->model != NO_MODEL)
            return "it runs graphs";
    return device->aicpu_movements.count ? "the AI CPU drives its communication"
           : device->cpu_tasks.count     ? "of its chip's task log"
                                         : NULL;
}

/* A span without an end gets that of the last record, which only the survey finds. */
static void move_open_ends(struct setup *setup, instant from, instant to)
{
    if (setup->span.end == from)
        setup->span.end = MAX(to, setup->span.start);
    array_each (device, &setup->devices)
        if (device->span.end == from)
            device->span.end = MAX(to, device->span.start);
}

static bool host_is_damaged(const struct profile *profile, const struct records *records)
{
    array_each (diagnostic, &profile->diagnostics)
        if (diagnostic->severity >= SEVERITY_WARNING && same_text(diagnostic->file, "host/data"))
            return true;
    return records->host_damaged;
}

/* The framework has been read already, but its diagnostics and tallies come after the capture's. */
static const char *load_chosen(struct profile *profile, const struct window_load *load,
                               const struct division *division, struct chosen_pieces *chosen,
                               diagnostic_list of_metadata)
{
    diagnostic_list of_framework = profile->diagnostics;
    tally_list framework_tallies = profile->tallies;
    struct records records = {0};
    struct piece_choice choice = {.division = division,
                                  .pieces = {0, division->count - 1},
                                  .keeps = chosen->keeps,
                                  .numbered_from = chosen->first_of_window};
    profile->diagnostics = of_metadata;
    decode_capture(load->work.capture, profile, &records, &choice, NOTHING_BESIDE);
    records.flips = division->flips;
    struct link_findings findings = link_profile(profile, &records, &chosen->rest);
    if (choice.failed || host_is_damaged(profile, &records))
        return "the host's records are damaged";
    if (profile->links.linked_tasks != chosen->linked_tasks)
        return "its task ids do not rise from one part to the next";
    array_append(&profile->diagnostics, &of_framework);
    array_each (tally, &framework_tallies)
        array_push(&profile->tallies, *tally);
    add_link_counts(&profile->links, &chosen->rest_links);
    profile->unread = chosen->unread;
    profile->unread.calls -= choice.borrowed;
    profile->unread.calls_before -= choice.borrowed_before;
    profile->unread.first_added = findings.host_launches;
    link_framework(profile, &chosen->rest);
    link_origins(profile, &chosen->rest);
    return profile->framework.steps.count && profile->devices.at->step_source != STEPS_OF_FRAMEWORK
               ? "the framework's steps launch nothing"
               : NULL;
}

static const char *try_window(struct profile *profile, struct window_load *load)
{
    diagnostic_list of_metadata = profile->diagnostics;
    struct records records = {0};
    struct division division = {0};
    struct chosen_pieces chosen = {0};
    const char *obstacle = obstacle_to_windows(load->work.capture, &profile->setup);
    if (obstacle)
        return obstacle;

    profile->diagnostics = (diagnostic_list){0};
    move_open_ends(&profile->setup, NO_INSTANT, (instant)LATEST_NS);
    const struct decoding decoding = decode_capture(load->work.capture, profile, &records,
                                                    &(struct piece_choice){0}, NOTHING_BESIDE);
    link_profile(profile, &records, &(struct rest){0});
    struct piece_survey survey = {load->work.capture, profile, &decoding, &division,
                                  .has_framework = load->work.run};
    obstacle = obstacle_in_outline(profile, records.devices);
    if (!obstacle)
        obstacle = divide_capture(&division, load->work.capture, &decoding, load->piece_bytes);
    if (obstacle || (obstacle = survey_pieces(&survey)))
        return obstacle;

    instant latest = decoding.latest;
    for (uint32_t i = 0; i < division.count; i++)
        latest = MAX(latest, survey.pieces[i].latest);
    move_open_ends(&profile->setup, (instant)LATEST_NS, latest);
    struct profile outline = *profile;
    *profile = (struct profile){.setup = outline.setup, .texts = outline.texts};
    if (load->work.run) {
        struct run run;
        read_run(&run, load->work.run, load->work.capture, &profile->setup, &profile->diagnostics);
        decode_framework(&run, profile);
        link_operators(profile);
        outline.framework = profile->framework;
        outline.texts = profile->texts;
    }
    if ((obstacle = choose_pieces(&chosen, &survey, &outline, load->request)))
        return obstacle;
    load->pieces = division.count;
    load->kept_pieces = chosen.count;
    load->is_too_large = bytes_needed(&load->work, &profile->setup,
                                      (double)chosen.count / division.count) > load->memory_bytes;
    return load->is_too_large ? "the window is too large"
                              : load_chosen(profile, load, &division, &chosen, of_metadata);
}

void load_window(struct profile *profile, struct window_load *load)
{
    load->obstacle = try_window(profile, load);
}
