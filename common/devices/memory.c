// Holds one number, with or without power.
#include "common/devices/device.h"

const ThingType memory_type = {
    DEVICE("memory", "StructureLogicMemory", 0),
    .fields = (const FieldRule[]){FIELD_OF_ANY_VALUE(FIELD_Setting), {0}},
};
