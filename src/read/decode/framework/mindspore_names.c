/* MindSpore 2.6 and later name an operator by indices into these lists. */
#include "read/decode/framework/files.h"

static const char *const STAGES[] = {"Default",      "Python",    "Capture", "RunGraph",
                                     "RunGrad",      "RunOp",     "Asnumpy", "CompileGradGraph",
                                     "WaitPipeline", "SyncStream"};

static const char *const MODULES[] = {
    "Default", "GraphExecutorPy", "RuntimeFramework", "PynativeFramework",
    "Kernel",  "Python",          "Capture",          "Other"};

// clang-format off
static const char *const EVENTS[] = {
    "Default", "KernelInfer", "KernelResize", "KernelInferAndResize", "KernelLaunch",
    "KernelLaunckCallback", "KernelUpdate", "KernelPrepareData", "GraphLaunch", "InputProcess",
    "OutputProcess", "WaitTaskFinish", "PreLaunch", "PostLaunch", "SendOutput", "MemoryAlloc",
    "MemoryFree", "CopyData", "StreamSync", "ProcessMultiStream", "WaitKernelsInferFinish",
    "WaitKernelsResizeFinish", "WaitKernelsLaunchFinish", "KernelInferInner", "KernelInferDataSync",
    "KernelResizeInner", "KernelLaunchInner", "BackendGraphRunInner", "RunOp",
    "PyNativeFrontendTask", "PyNativeBackendTask", "PyNativeDeviceTask", "PyNativeLaunchTask",
    "PyNativeBpropTask", "Wait", "PyNativeGilAcquire", "PyNativeCast", "PyNativeInfer",
    "PyNativeOpCompile", "PyNativeGradExpander", "PyNativeGradUpdateSens",
    "PyNativeGradClearTopCell", "PyNativeGradClearAutoGradCell", "PyBoostInferOutput",
    "PyBoostInferByOpDef", "PyBoostCreateOutputTensor", "PyBoostDeviceTask", "PyBoostMallocInput",
    "PyBoostMallocOutput", "PyBoostLaunchAclnn", "PyBoostLaunchAtb", "PyNativeNewGraph",
    "PyNativeEndGraph", "PythonObserved", "CaptureRunGraph", "CaptureProcess", "CaptureCompile",
    "CaptureGuard", "AclnnHitCacheStage1", "AclnnHitCacheStage2", "AclnnMissCacheStage1",
    "AclnnMissCacheStage2", "AclnnUpdateAddress", "AclnnRunOp", "RunExpanderFunc", "EmitOp",
    "Execute", "ReleaseResource", "NativeFunc"};
// clang-format on

enum { NAME = 13, FULL_NAME, GRAPH_MODULE, GRAPH_EVENT, FIRST_EVENT_AFTER_2_6_0 = 50 };

#define NAME_AT(names, index) ((names)[(index) < COUNT_OF(names) ? (index) : 0])

text_id mindspore_name(struct framework_decoding *decoding, struct packed_name packed,
                       const struct bytes fields[TLV_FIELD_IDS])
{
    struct texts *texts = decoding->texts;
    const char *name = text_of(texts, field_text(decoding, fields[NAME], TEXT_EMPTY));
    const char *full = text_of(texts, field_text(decoding, fields[FULL_NAME], TEXT_EMPTY));
    const char *version = setting_text(&decoding->run->info, "ms_version");
    if (version && starts_with(version, "2.6.0") && packed.event >= FIRST_EVENT_AFTER_2_6_0)
        packed.event++;
    if (packed.is_stack)
        return text_add(texts, name);
    if (packed.is_graph_data) {
        text_id module = field_text(decoding, fields[GRAPH_MODULE], TEXT_EMPTY);
        text_id event = field_text(decoding, fields[GRAPH_EVENT], TEXT_EMPTY);
        return text_add(
            texts, format_text("%s::%s::%s", text_of(texts, module), text_of(texts, event), name));
    }
    if (packed.is_stage)
        return text_add(texts, NAME_AT(STAGES, packed.stage));
    if (same_text(name, "flow"))
        return text_add(texts, full);
    return text_add(texts, format_text("%s::%s::%s", NAME_AT(MODULES, packed.module),
                                       NAME_AT(EVENTS, packed.event), full));
}
