#include "common/ic10/faults.h"

#include "common/base/memory.h"

static const struct {
    const char *name, *meaning;
} faults[] = {
#define X(name, number, meaning) [number] = {#name, meaning},
    FAULTS(X)
#undef X
};

const char *fault_name(Fault fault) { return (size_t)fault < COUNT_OF(faults) ? faults[fault].name : NULL; }
const char *fault_meaning(Fault fault) { return faults[fault].meaning; }
