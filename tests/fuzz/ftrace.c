/* The file "trace", against the gaps of the capture "PROF" if there is one. */
#include "pipeline/load.h"
#include "target.h"
#include "tools/hosttrace/hosttrace.h"

void fuzz_ftrace(const struct trial *trial)
{
    struct host_options options = default_host_options();
    struct found_capture found = {.path = path_join(trial->in, "PROF")};
    struct profile profile = {0};
    struct stalls stalls = {0};
    if (is_folder(found.path) && load_profile(&profile, &found) &&
        !diagnostics_reach(&profile.diagnostics, SEVERITY_ERROR))
        add_stalls(&stalls, &profile, &(struct trace_alignment){0});
    options.stalls = stalls.captures ? &stalls : NULL;

    struct host_analysis analysis;
    diagnostic_list diagnostics = {0};
    if (!analyze_host_trace(path_join(trial->in, "trace"), &options, &analysis, &diagnostics))
        require(diagnostics_reach(&diagnostics, SEVERITY_ERROR), "a refusal says why");
    else if (trial->is_deep)
        render_answer(&analysis.answer);
}
