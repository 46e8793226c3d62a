/* operator_details.csv: each run of an operator, with its time on the host and on the device. */
#include "export/csv/csv.h"
#include "export/framework/operator_times.h"

struct details {
    const struct exporter *exporter;
    struct operator_time *times; /* by operator */
};

static void write_operator(const void *context, struct row_writer *row, size_t item)
{
    const struct details *details = context;
    const struct framework *framework = &details->exporter->profile->framework;
    const struct range *range = &framework->operators.at[item];
    const struct label *label = label_of(framework, range);
    const struct operator_time *time = &details->times[item];
    double on_host = (double)span_length(range->span) / NS_PER_US;
    if (label->is_step || label->is_python || range->hidden)
        return;
    cell_text(row, label->name);
    cell_text(row, label->shapes);
    cell_text(row, label->stack);
    cell_real(row, (double)time->own_on_host / NS_PER_US);
    cell_real(row, on_host);
    for (size_t filter = 0; filter < CORE_FILTERS; filter++) {
        cell_real(row, time->own[filter]);
        cell_real(row, time->total[filter]);
    }
    end_row(row);
}

static void write_shape(const void *context, struct row_writer *row, size_t item)
{
    const struct exporter *exporter = context;
    const struct framework *framework = &exporter->profile->framework;
    const struct label *label = &framework->labels.at[framework->shape_labels.at[item]];
    cell_text(row, label->name);
    cell_text(row, label->shapes);
    end_row(row);
}

static void plan(const struct exporter *exporter, document_list *documents)
{
    const struct framework *framework = &exporter->profile->framework;
    if (framework->shape_labels.count) { /* MindSpore's own file has these two columns only */
        add_csv(exporter, documents, OPERATOR_DETAILS.kind, "Name,Input Shapes\n",
                (struct row_source){framework->shape_labels.count, write_shape, exporter});
        return;
    }
    struct details *details =
        lasting((struct details){exporter, measure_operators(exporter->profile)});
    add_csv(exporter, documents, OPERATOR_DETAILS.kind,
            "Name,Input Shapes,Call Stack,Host Self Duration(us),Host Total Duration(us),"
            "Device Self Duration(us),Device Total Duration(us),"
            "Device Self Duration With AICore(us),Device Total Duration With AICore(us)\n",
            (struct row_source){framework->operators.count, write_operator, details});
}

const struct text_output OPERATOR_DETAILS = {"operator_details", plan,
                                             "no operator was recorded: CPU activity was off"};
