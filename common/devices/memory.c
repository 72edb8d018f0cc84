// Holds one number, with or without power.
#include "common/devices/device.h"

typedef struct {
    double setting;
} Memory;

static const Member members[] = {ANY_VALUE_FIELD(Setting, Memory, setting), {0}};

const ThingType memory_type = {
    DEVICE("memory", "StructureLogicMemory"),
    STATE(Memory, members),
    .traits = TRAIT(LOGIC),
    .ports = {DATA_PORT},
};
