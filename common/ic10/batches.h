// The instructions that reach every device of one prefab on the housing's cable network.
#pragma once

#include "common/ic10/execution.h"

Fault use_batch(Execution *execution, const Statement *statement, const Arguments *arguments);

enum { BATCH_AVERAGE, BATCH_SUM, BATCH_MINIMUM, BATCH_MAXIMUM, BATCH_COUNT };

// What a batch has read so far. Start from NO_BATCH_TOTALS.
typedef struct {
    uint32_t count;
    double sum, least, most;
} BatchTotals;
#define NO_BATCH_TOTALS ((BatchTotals){.least = INFINITY, .most = -INFINITY})

void batch_totals_add(BatchTotals *totals, double value);
double batch_result(const BatchTotals *totals, int32_t method);
