/* msprof's --reports file, which chooses the timeline's layers. */
#include "pipeline/export.h"
#include "read/capture/settings.h"

static const struct {
    const char *key, *layer;
} SWITCHES[] = {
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
};

const char *read_hidden_layers(const char *path, name_list *hidden)
{
    settings file = {0};
    const char *problem = read_json_settings(path, &file);
    uint32_t known = 0;
    for (size_t i = 0; !problem && i < COUNT_OF(SWITCHES); i++) {
        const char *value = setting_text(&file, format_text("json_process.%s", SWITCHES[i].key));
        known += value != NULL;
        if (value && !same_text(value, "true") && !same_text(value, "false"))
            problem = format_text("%s is neither true nor false", SWITCHES[i].key);
        if (!value || same_text(value, "false"))
            array_push(hidden, SWITCHES[i].layer);
    }
    if (!problem && !known)
        problem = "expected {\"json_process\": {\"cann\": true, ...}}";
    return problem;
}
