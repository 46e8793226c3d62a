#include "export/timeline/layers.h"

#include "export/outputs.h"
#include "export/timeline/trace_file.h"

/* The name is that by which it can be hidden. Counter layers have their own. */
static const struct {
    const char *name;
    void (*add)(struct timeline *timeline);
} LAYERS[] = {
    {"CANN", add_call_layer},
    {"Ascend Hardware", add_hardware_layer},
    {"Step Trace", add_step_layer},
    {"AI Core Freq", add_frequency_layer},
    {"Communication", add_communication_layer},
    {"Marks", add_mark_layer},
    {"Device Marks", add_device_mark_layer},
    {"OS Runtime API", add_os_call_layer},
    {"", add_counter_layers},
    {"Overlap Analysis", add_overlap_layer},
    {"CCU", add_ccu_layer},
    {"DPU", add_dpu_layer},
    {"Fusion Task", add_fused_layer},
    {"Block Detail", add_block_layer},
    {"Biu Perf", add_pipe_layer},
};

/* All of them. */
static void add_capture_layers(struct timeline *timeline)
{
    for (size_t i = 0; i < COUNT_OF(LAYERS); i++)
        if (!is_hidden_layer(timeline->exporter, LAYERS[i].name))
            LAYERS[i].add(timeline);
}

static struct timeline *draw(const struct exporter *exporter, enum copy_purpose purpose)
{
    struct timeline *timeline = timeline_create(exporter);
    if (exporter->profile->provenance.timelines.count) {
        add_copied_layers(timeline, purpose);
        return timeline;
    }
    add_capture_layers(timeline);
    if (purpose != COPY_OF_CAPTURE)
        add_framework_layers(timeline);
    return timeline;
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    add_timeline(draw(exporter, COPY_OF_CAPTURE), documents, "msprof");
}

static void plan_trace_view(const struct exporter *exporter, document_list *documents)
{
    add_timeline(draw(exporter, COPY_OF_ALL), documents, TRACE_VIEW.kind);
}

static void plan_perfetto(const struct exporter *exporter, document_list *documents)
{
    add_perfetto_timeline(draw(exporter, COPY_FOR_PERFETTO), documents, PERFETTO.kind);
}

#define NO_EVENTS "nothing with a time was recorded"

const struct text_output TIMELINE = {"timeline", plan, NO_EVENTS};
const struct text_output TRACE_VIEW = {"trace_view", plan_trace_view, NO_EVENTS};
const struct text_output PERFETTO = {"perfetto", plan_perfetto, NO_EVENTS};

const struct layer_switch LAYER_SWITCHES[] = {
    {"ascend", "Ascend Hardware"},
    {"acc_pmu", "Acc PMU"},
    {"cann", "CANN"},
    {"ddr", "DDR"},
    {"stars_chip_trans", "Stars Chip Trans"},
    {"hbm", "HBM"},
    {"communication", "Communication"},
    {"hccs", "HCCS"},
    {"os_runtime_api", "OS Runtime API"},
    {"network_usage", "Network Usage"},
    {"disk_usage", "Disk Usage"},
    {"memory_usage", "Memory Usage"},
    {"cpu_usage", "CPU Usage"},
    {"msproftx", "Marks"},
    {"npu_mem", "NPU MEM"},
    {"overlap_analyse", "Overlap Analysis"},
    {"pcie", "PCIe"},
    {"sio", "SIO"},
    {"stars_soc", "Stars Soc Info"},
    {"step_trace", "Step Trace"},
    {"freq", "AI Core Freq"},
    {"llc", "LLC"},
    {"nic", "NIC"},
    {"roce", "RoCE"},
    {"qos", "QoS"},
    {"device_tx", "Device Marks"},
    {"ccu", "CCU"},
    {"dpu", "DPU"},
    {"fusion_task", "Fusion Task"},
    {"block_detail", "Block Detail"},
    {"biu_perf", "Biu Perf"},
    {"ub", "Ub"},
    {0},
};
