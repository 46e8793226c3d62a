#include "pipeline/info.h"

#include "analyze/description.h"
#include "export/description.h"
#include "io/escape.h"
#include "io/table_text.h"
#include "pipeline/captures.h"
#include "report/terminal.h"

enum { INFO_VERSION = 1 };

struct descriptions {
    unsigned format;
    size_t width;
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

static void put_table(struct buffer *out, const struct loaded_capture *item, size_t width)
{
    put_text(out, item->index ? "\n" : "");
    put_for_terminal(out, item->capture->path);
    put_char(out, '\n');
    put_terminal_record(out, describe_capture(item->loaded ? item->profile : NULL), 0, width);
    if (!item->loaded)
        return;
    put_char(out, '\n');
    put_terminal_table(out, describe_data(item->profile),
                       (struct screen){.most_rows = SIZE_MAX, .width = width});
    array_each (diagnostic, &item->profile->diagnostics) {
        if (diagnostic->severity == SEVERITY_NOTE)
            continue;
        put_terminal_line(out,
                          format_text("  damage: %s%s%s", diagnostic->file,
                                      *diagnostic->file ? ": " : "", diagnostic->cause),
                          width);
    }
}

static void describe(void *context, const struct loaded_capture *item)
{
    struct descriptions *descriptions = context;
    struct buffer *out = &descriptions->texts[item->index];
    if (descriptions->format == FORMAT_TABLE)
        put_table(out, item, descriptions->width);
    else
        (descriptions->format == FORMAT_CSV ? put_csv : put_json)(out, item);
}

void put_info(struct buffer *out, struct inputs *inputs, enum format format, size_t width)
{
    capture_list captures = captures_under(inputs, true);
    struct descriptions all = {format, width, memory_zeroed(captures.count, sizeof *all.texts)};
    struct json json = {.out = out, .open_depth = 2};
    if (!captures.count)
        return;
    for_each_capture(inputs, captures, (struct capture_work){.finish = describe, .context = &all});
    if (format == FORMAT_JSON) {
        json_begin_object(&json, NULL);
        json_integer(&json, "format_version", INFO_VERSION);
        json_begin_array(&json, "captures");
    } else if (format == FORMAT_CSV) {
        put_text(out, "path,");
        put_csv_header(out, describe_capture(NULL));
    }
    for (uint32_t i = 0; i < captures.count; i++)
        put_bytes(out, all.texts[i].at, all.texts[i].size);
    if (format == FORMAT_JSON) {
        json.has_member = true;
        json_end_array(&json);
        json_end_object(&json);
    }
}
