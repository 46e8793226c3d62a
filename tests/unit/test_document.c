/* The parallel writer. */
#include "harness.h"

#include "base/number.h"
#include "export/csv/csv.h"
#include "export/writer.h"

static void write_number(const void *context, struct row_writer *row, size_t item)
{
    if (context && item >= *(const size_t *)context)
        scope_abandon(OUTCOME_NO_MEMORY);
    cell_unsigned(row, item);
    end_row(row);
}

static void write_numbers(struct export_options options, size_t rows, const size_t *failing_row)
{
    struct staging staging;
    document_list documents = {0};
    diagnostic_list diagnostics = {0};
    add_csv(&(struct exporter){.options = &options, .folder = OUTPUT_FOLDER, .stamp = "1"},
            &documents, "n", "head\n", (struct row_source){rows, write_number, failing_row});
    assert_true(staging_open(&staging, scratch_path(""), OUTPUT_FOLDER));
    write_documents(&staging, &documents, NULL, NULL);
    assert_true(staging_commit(&staging));
    staging_close(&staging, &diagnostics);
}

static uint32_t files_written(void)
{
    name_list names = {0};
    list_folder(scratch_path(OUTPUT_FOLDER), true, &names);
    return names.count;
}

TEST(a_csv_is_cut_after_exactly_a_million_rows)
{
    write_numbers((struct export_options){0}, 1000002, NULL);
    assert_int_equal(files_written(), 2);
    assert_true(starts_with(read_scratch(OUTPUT_FOLDER "/n_slice_0_1.csv"), "head\n0\n1\n"));
    assert_true(ends_with(read_scratch(OUTPUT_FOLDER "/n_slice_0_1.csv"), "\n999999\n"));
    assert_string_equal(read_scratch(OUTPUT_FOLDER "/n_slice_1_1.csv"), "head\n1000000\n1000001\n");
}

TEST(a_million_rows_are_one_file)
{
    write_numbers((struct export_options){0}, 1000000, NULL);
    assert_true(ends_with(read_scratch(OUTPUT_FOLDER "/n_1.csv"), "\n999999\n"));
}

TEST(slicing_can_be_turned_off)
{
    write_numbers((struct export_options){.whole_csvs = true}, 1000002, NULL);
    assert_true(ends_with(read_scratch(OUTPUT_FOLDER "/n_1.csv"), "\n1000001\n"));
}

static void write_and_fail(void *unused)
{
    (void)unused;
    write_numbers((struct export_options){0}, 100000, &(size_t){50000});
}

TEST(an_abandoned_writer_leaves_no_file_and_no_waiting_thread)
{
    assert_int_equal(scope_run(scope_current(), write_and_fail, NULL), OUTCOME_NO_MEMORY);
    assert_int_equal(files_written(), 0);
}

/* The checksum of all the files. */
static struct fingerprint write_several(struct export_options options)
{
    struct staging staging;
    document_list documents = {0};
    diagnostic_list diagnostics = {0};
    for (size_t i = 0; i < 6; i++)
        add_csv(&(struct exporter){.options = &options, .folder = OUTPUT_FOLDER}, &documents,
                format_text("n%zu", i), "head\n",
                (struct row_source){1 + i * 77777 % 50000, write_number, NULL});
    assert_true(staging_open(&staging, scratch_path(""), OUTPUT_FOLDER));
    write_documents(&staging, &documents, NULL, NULL);
    struct fingerprint all = {0};
    staging_sort(&staging);
    array_each (file, &staging.files) {
        struct fingerprint on_disk;
        assert_true(fingerprint_file((*file)->temporary, &on_disk));
        assert_true(same_fingerprint(on_disk, (*file)->print));
        fingerprint_join(&all, on_disk);
    }
    staging_close(&staging, &diagnostics);
    return all;
}

TEST(documents_written_side_by_side_do_not_depend_on_the_threads)
{
    for (int gzip = 0; gzip < 2; gzip++) {
        scope_set_threads(1);
        struct fingerprint alone = write_several((struct export_options){.gzip = gzip});
        for (unsigned threads = 2; threads <= 128; threads *= 4) {
            scope_set_threads(threads);
            assert_true(
                same_fingerprint(write_several((struct export_options){.gzip = gzip}), alone));
        }
    }
}
