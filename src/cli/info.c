/* msprof-parse info PATH... */
#include "analyze/description.h"
#include "cli/answering.h"
#include "cli/captures.h"
#include "cli/console.h"
#include "cli/options.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "report/terminal.h"

enum { INFO_VERSION = 1 };

struct listing {
    unsigned format;
    struct buffer *texts; /* by capture, so that they are printed in order */
};

static void put_csv(struct buffer *out, const struct loaded_capture *item)
{
    put_csv_cell(out, item->capture->path);
    put_char(out, ',');
    put_csv_row(out, describe_capture(item->loaded ? item->profile : NULL), 0);
}

static void put_json(struct buffer *out, const struct loaded_capture *item)
{
    struct json json = {out, 4, 2, item->index > 0};
    json_begin_object(&json, NULL);
    json_text(&json, "path", item->capture->path);
    if (item->loaded) {
        json_description(&json, item->profile);
    } else {
        json_row(&json, describe_capture(NULL), 0);
        json_table(&json, "diagnostics", describe_diagnostics(&item->profile->diagnostics),
                   SIZE_MAX);
    }
    json_end_object(&json);
}

static void put_table(struct buffer *out, const struct loaded_capture *item)
{
    put_text(out, item->index ? "\n" : "");
    put_for_terminal(out, item->capture->path);
    put_char(out, '\n');
    put_terminal_record(out, describe_capture(item->loaded ? item->profile : NULL), 0);
    if (!item->loaded)
        return;
    put_char(out, '\n');
    put_terminal_table(out, describe_data(item->profile), (struct screen){.most_rows = SIZE_MAX});
    array_each (diagnostic, &item->profile->diagnostics) {
        if (diagnostic->severity == SEVERITY_NOTE)
            continue;
        put_text(out, "  damage: ");
        put_for_terminal(out, format_text("%s%s%s", diagnostic->file, *diagnostic->file ? ": " : "",
                                          diagnostic->cause));
        put_char(out, '\n');
    }
}

static void describe(void *context, const struct loaded_capture *item)
{
    static void (*const PUT[])(struct buffer *,
                               const struct loaded_capture *) = {put_table, put_csv, put_json};
    struct listing *listing = context;
    PUT[listing->format](&listing->texts[item->index], item);
}

static void print_listing(const struct listing *listing, uint32_t count)
{
    struct buffer out = {0};
    struct json json = {.out = &out, .open_depth = 2};
    if (listing->format == FORMAT_JSON) {
        json_begin_object(&json, NULL);
        json_integer(&json, "format_version", INFO_VERSION);
        json_begin_array(&json, "captures");
    } else if (listing->format == FORMAT_CSV) {
        put_text(&out, "path,");
        put_csv_header(&out, describe_capture(NULL));
    }
    for (uint32_t i = 0; i < count; i++)
        put_bytes(&out, listing->texts[i].at, listing->texts[i].size);
    if (listing->format == FORMAT_JSON) {
        json.has_member = true;
        json_end_array(&json);
        json_end_object(&json);
    }
    print_result(&out);
}

static enum exit_code run(int argc, char **argv)
{
    const char *format = NULL, *jobs = NULL, *quiet = NULL;
    const struct option_spec options[] = {
        {"format", 0, "FORMAT", "table (default), csv or json", &format},
        JOBS_OPTION(&jobs),
        QUIET_OPTION(&quiet),
        {0}};
    struct invocation call = {.command = &INFO_COMMAND};
    struct listing listing = {0};
    if (!parse_options(&call, argc, argv, options) || !need_operands(&call, 1, UINT32_MAX) ||
        !option_choice(&call, "format", format, "table|csv|json", &listing.format) ||
        !option_jobs(&call, jobs))
        return call.exit_code;
    be_quiet(quiet);
    struct tally tally = {0};
    capture_list captures = captures_under(&call.operands, &tally);
    listing.texts = memory_zeroed(captures.count, sizeof *listing.texts);
    run_visibly((struct capture_work){captures, .finish = describe, &listing}, &tally);
    if (captures.count)
        print_listing(&listing, captures.count);
    return exit_code_of(&tally);
}

const struct command INFO_COMMAND = {
    "info", "PATH...", "Show what each capture holds and what is damaged, and write nothing", run};
