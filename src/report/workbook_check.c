#include "report/workbook_check.h"

#include <archive.h>
#include <string.h>

#include "io/archive_reader.h"

struct tag_count {
    uint32_t recent; /* the last four bytes */
    int64_t opened, closed;
    struct workbook_counts found;
};

static bool ends_in(uint32_t recent, const char *text)
{
    for (size_t left = strlen(text); left--; recent >>= 8)
        if ((char)recent != text[left])
            return false;
    return true;
}

/* Text and attributes have their angle brackets escaped, so each one belongs to a tag. */
static void count_tags(struct tag_count *tags, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint32_t recent = tags->recent = tags->recent << 8 | bytes[i];
        if (ends_in(recent, "</") || ends_in(recent, "/>") || ends_in(recent, "?>"))
            tags->closed++;
        else if (ends_in(recent >> 8, "<"))
            tags->opened++;
        tags->found.cells += ends_in(recent, "<c ");
        tags->found.strings += ends_in(recent, "<si>");
    }
}

static bool read_part(struct archive *zip, struct tag_count *tags)
{
    unsigned char text[16 << 10];
    int64_t before = tags->opened;
    la_ssize_t got;
    while ((got = archive_read_data(zip, text, sizeof text)) > 0)
        count_tags(tags, text, (size_t)got);
    return !got && tags->opened > before && tags->opened == tags->closed;
}

bool is_whole_workbook(const char *path, struct workbook_counts wanted)
{
    struct archive_reader reader;
    struct tag_count tags = {0};
    bool whole = true;
    archive_reader_open(&reader, path);
    while (whole && next_entry(&reader))
        whole = read_part(reader.archive, &tags);
    archive_reader_close(&reader);
    return whole && !reader.problem && tags.found.cells == wanted.cells &&
           tags.found.strings == wanted.strings;
}
