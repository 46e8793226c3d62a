#include "io/csv_reader.h"

#include <csv.h>
#include <inttypes.h>

#include "base/utf8.h"
#include "io/encoding.h"

enum { LONGEST_RECORD = 4 << 20, MOST_TITLE_ROWS = 20, MOST_UTF8_A_BYTE = 4 };

struct csv_reader {
    const struct csv_format *format;
    void *context;
    struct csv_parser parser;
    struct csv_record record;
    char *texts, *texts_end; /* of the record's cells */
    size_t fed;              /* bytes of a record that has not ended */
    bool has_header, has_content;
    const char *problem;
};

static bool is_padding(char byte)
{
    return (unsigned char)byte <= ' ' &&
           (byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == '\x1A'); /* DOS's end mark */
}

static void on_cell(void *bytes, size_t size, void *context)
{
    struct csv_reader *reader = context;
    const char *at = bytes;
    while (size && is_padding(at[size - 1]))
        size--;
    for (; size && is_padding(*at); size--)
        at++;
    array_push(&reader->record.cells, reader->texts_end);
    reader->texts_end = mempcpy(reader->texts_end, at, size);
    *reader->texts_end++ = '\0';
    reader->has_content =
        reader->has_content || (size && strspn(*array_last(&reader->record.cells), ",; \t") < size);
}

static void forget_record(struct csv_reader *reader)
{
    reader->fed = reader->record.cells.count = 0;
    reader->texts_end = reader->texts;
    reader->has_content = false;
}

static void on_record(int ending, void *context)
{
    (void)ending;
    struct csv_reader *reader = context;
    if (!reader->has_header) {
        reader->has_header = reader->format->is_header(reader->context, &reader->record);
    } else if (reader->has_content) {
        const char *flaw = reader->format->take(reader->context, &reader->record);
        reader->problem = reader->problem ? reader->problem : flaw;
    }
    forget_record(reader);
}

static void drop_record(struct csv_reader *reader, const char *why)
{
    if (why && !reader->problem)
        reader->problem = format_text("line %" PRIu64 " %s", reader->record.line, why);
    csv_fini(&reader->parser, NULL, NULL, NULL);
    forget_record(reader);
}

static void parse_line(struct csv_reader *reader, struct bytes line)
{
    csv_parse(&reader->parser, line.at, line.size, on_cell, on_record, reader);
    reader->fed += line.size + 1;
    csv_parse(&reader->parser, "\n", 1, on_cell, on_record, reader);
}

/* Line by line, so that a stray quote in a title cannot swallow the header. */
static void try_header(struct csv_reader *reader, struct bytes line)
{
    for (const char *separator = ",;\t|"; *separator && !reader->has_header; separator++) {
        reader->record.separator = *separator;
        csv_set_delim(&reader->parser, (unsigned char)*separator);
        parse_line(reader, line);
        drop_record(reader, NULL);
    }
}

static void *resize_cell(void *memory, size_t size)
{
    return memory_resize(memory, size, 1);
}

const char *read_csv(const char *path, const struct csv_format *format, void *context)
{
    struct decoded_lines decoded = {.reader = {.source = {.extent = whole_file(path),
                                                          .limit = format->largest,
                                                          .is_binary = format->encoding != NULL},
                                               .cutter.longest = LONGEST_RECORD}};
    struct line_reader *lines = &decoded.reader;
    if (!begin_decoding(&decoded, format->encoding))
        return format_text("cannot be read as %s: this system knows no such encoding",
                           format->encoding);
    struct csv_reader reader = {.format = format, .context = context};
    open_source(&lines->source);
    const size_t longest = room_for(&lines->source, MOST_UTF8_A_BYTE, LONGEST_RECORD);
    reader.texts = reader.texts_end = resize_cell(NULL, longest + 2); /* so cells stay put */
    csv_init(&reader.parser, CSV_REPALL_NL);
    csv_set_realloc_func(&reader.parser, resize_cell);
    csv_set_free_func(&reader.parser, memory_release);
    csv_set_blk_size(&reader.parser, MIN(longest, SOURCE_CHUNK));
    for (struct bytes line; (reader.has_header || lines->cutter.number <= MOST_TITLE_ROWS) &&
                            next_line(lines, &line);) {
        if (!reader.fed)
            reader.record.line = lines->cutter.number;
        if (lines->source.problem && line.at &&
            line.at + line.size == lines->held.at + lines->held.size)
            break; /* it has lost its end */
        if (!line.at || reader.fed + line.size > longest)
            drop_record(&reader, "is longer than 4 MiB");
        else if (memchr(line.at, '\0', line.size))
            drop_record(&reader, "is not text: it holds NUL bytes, as UTF-16 or a workbook does; "
                                 "for the former, give --encoding UTF-16");
        else if (reader.has_header)
            parse_line(&reader, line);
        else
            try_header(&reader, line);
        if (reader.has_header && !reader.problem && line.at && !is_valid_text(line.at, line.size))
            reader.problem = format_text(
                "line %" PRIu64 " is not UTF-8; name the file's encoding, as in --encoding GBK",
                lines->cutter.number);
    }
    if (reader.fed)
        drop_record(&reader, "opens a quote that is never closed");
    csv_free(&reader.parser);
    memory_release(reader.texts);
    array_release(&reader.record.cells);
    buffer_release(&lines->held);
    const char *unread = close_source(&lines->source);
    if (!end_decoding(&decoded) && !unread)
        return format_text("is not %s throughout; name its own encoding with --encoding",
                           format->encoding);
    if (unread)
        return strstr(unread, "UTF-16") ? format_text("%s; give --encoding UTF-16", unread)
                                        : unread;
    if (reader.problem || reader.has_header)
        return reader.problem;
    return lines->cutter.number ? format->no_header : "empty";
}
