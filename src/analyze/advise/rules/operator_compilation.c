/* Operators that go through the online compiler, which is slow even when its cache has them. */
#include "analyze/advise/rule.h"

static const char *check(struct ledger *ledger, struct tally *tally)
{
    interval_list spans =
        spans_of_calls(ledger, "aclopCompileAndExecute", "aclopCompileAndExecuteV2", "opCompile");
    claim_idle(ledger, tally, &spans);
    return idle_during(tally, "compiler call");
}

const struct advice_rule OPERATOR_COMPILATION_RULE = {
    .name = "operator-compilation",
    .title = "Operators go through the online compiler",
    .remedy = "Call torch_npu.npu.set_compile_mode(jit_compile=False), and set "
              "torch_npu.npu.config.allow_internal_format = False, so that prebuilt kernels run.",
    .subject = OF_HOST,
    .needs = HAS_CALLS,
    .check = check,
};
