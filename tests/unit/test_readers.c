/* The readers of bytes, lines, CSV and JSON. */
#include "harness.h"

#include "base/texts.h"
#include "io/csv_reader.h"
#include "io/json_stream.h"
#include "io/lines.h"

static const char *saved(const char *text, bool packed)
{
    gzFile file = gzopen(scratch_path("file"), packed ? "w1" : "wT");
    gzputs(file, text);
    assert_int_equal(gzclose(file), Z_OK);
    return scratch_path("file");
}

static bool has_two_names(void *context, const struct csv_record *record)
{
    (void)context;
    return record->cells.count == 2 && same_text(record->cells.at[0], "Name");
}

static const char *list_record(void *out, const struct csv_record *record)
{
    put_format(out, "%u", (unsigned)record->line);
    array_each (cell, &record->cells)
        put_format(out, "<%s>", *cell);
    return NULL;
}

static const struct csv_format FORMAT = {
    .largest = 8 << 20, .is_header = has_two_names, .no_header = "no header", .take = list_record};

static void expect_csv(const char *text, const char *records, const char *problem)
{
    for (int packed = 0; packed < 2; packed++) {
        struct buffer out = {0};
        const char *said = read_csv(saved(text, packed), &FORMAT, &out);
        assert_string_equal(said ? said : "", problem);
        assert_string_equal(buffer_text(&out), records);
    }
}

TEST(csv_reads_as_spreadsheets_save_it)
{
    expect_csv("\xEF\xBB\xBFName,Time\r\n\"a,\"\"b\"\"\r\nc\",\"1\t\"\r\n,\r\n\r\nd,",
               "2<a,\"b\"\nc><1>6<d><>", "");
    expect_csv("\"A title\nName;Time\na;1,5\n", "3<a><1,5>", "");
    expect_csv("Name\tTime\r\t2\ra\t\r", "2<><2>3<a><>", "");
}

TEST(csv_says_what_it_leaves_out)
{
    expect_csv("", "", "empty");
    expect_csv("a,b\n", "", "no header");
    expect_csv("Name,Time\na,1\n\"b,2\nc,3\n", "2<a><1>",
               "line 3 opens a quote that is never closed");
    expect_csv(format_text("Name,Time\n%*s\nc,3\n", 5 << 20, "x"), "3<c><3>",
               "line 2 is longer than 4 MiB");
    expect_csv(format_text("Name,Time\n%*s", 9 << 20, "x"), "", "larger than the limit of 8 MiB");
}

TEST(lines_do_not_depend_on_where_pieces_end)
{
    enum { LINES = 2000, LONGEST = 900 };
    int sizes[LINES];
    struct buffer text = {0};
    for (int i = 0; i < LINES; i++) {
        sizes[i] = (int)(random_bits() % (i % 500 ? 1000 : 3 * SOURCE_CHUNK));
        put_format(&text, "%*s\n", sizes[i], "");
    }
    struct line_reader lines = {.source.extent = whole_file(saved(buffer_text(&text), true)),
                                .cutter.longest = LONGEST};
    uint64_t given = 0;
    open_source(&lines.source);
    for (struct bytes line; next_line(&lines, &line); given += line.at != NULL) {
        int size = sizes[lines.cutter.number - 1];
        assert_int_equal(line.at ? (int)line.size : -1, size > LONGEST ? -1 : size);
    }
    assert_null(close_source(&lines.source));
    assert_int_equal(given + lines.cutter.too_long, LINES);
}

static void list_start(void *out, const struct node *event)
{
    put_format(out, "<%s>", member_text(event, "ts"));
}

TEST(streamed_json_keeps_every_digit)
{
    static const struct taker TAKERS[] = {{"", list_start}, {0}};
    for (int packed = 0; packed < 2; packed++) {
        struct buffer out = {0};
        const char *path =
            saved("\xEF\xBB\xBF[{\"ts\":1695120000000000.001},{\"ts\":\"2.50\"}]", packed);
        assert_null(stream_json(whole_file(path), TAKERS, &out).problem);
        assert_string_equal(buffer_text(&out), "<1695120000000000.001><2.50>");
    }
}
