/* replay TARGET PATH... runs saved inputs, or folders of them, without libFuzzer, and all deep. */
#include <stdio.h>

#include "target.h"

enum { LARGEST_INPUT = 16 << 20 };

static void replay_file(fuzz_target *target, const char *path)
{
    struct buffer input = {0};
    fprintf(stderr, "%s\n", path);
    require(!read_small_file(path, LARGEST_INPUT, &input), "the input can be read");
    const char *bytes = buffer_text(&input);
    run_trial(target, (struct bytes){bytes, input.size}, true);
    buffer_release(&input);
}

static void replay(void *argument)
{
    char **words = argument;
    fuzz_target *target = target_named(*words);
    while (*++words) {
        name_list names = {0};
        list_folder(*words, false, &names);
        if (!names.count)
            replay_file(target, *words);
        array_each (name, &names)
            replay_file(target, path_join(*words, *name));
    }
}

int main(int argc, char **argv)
{
    require(argc > 2, "usage: replay TARGET PATH...");
    struct scope *scope = scope_create(1, NULL);
    bool done = scope && scope_run(scope, replay, argv + 1) == OUTCOME_DONE;
    scope_destroy(scope);
    return !done;
}
