/* The readers of `verify`, and its matching of rows. A profile with nothing in it exports nothing,
 * so the files in "ours" stand for our export. */
#include "verify/verify.h"
#include "target.h"

void fuzz_verify(const struct trial *trial)
{
    struct profile profile = {
        .setup = {.chip = unknown_chip(), .host_name = "", .host_uid = "", .program = ""}};
    struct verification result = empty_verification();
    struct answer answer = {0};
    texts_init(&profile.texts);
    verify_capture(&result, &profile,
                   &(struct verified_capture){"capture", trial->in, path_join(trial->in, "theirs"),
                                              path_join(trial->in, "ours")});
    for (enum verify_table table = 0; table < VERIFY_TABLES; table++)
        array_push(&answer.tables, result.tables[table]);
    if (trial->is_deep)
        render_answer(&answer);
}
