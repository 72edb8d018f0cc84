#include "common/prefabs/slot_kinds.h"

#include "common/fields/field.h"

const SlotClassInfo slot_classes[SLOT_CLASS_COUNT] = {
#define X(name, word, number) [SLOT_##name] = {word, number},
    SLOT_CLASSES(X)
#undef X
};

const uint16_t field_of_slot_field[SLOT_FIELD_COUNT] = {
#define SLOT_FIELD(name, number) [number] = FIELD_##name,
#include "common/fields/slot_fields.def"
#undef SLOT_FIELD
};

SlotField slot_field_of_field(unsigned field) {
    for (int i = 0; i < SLOT_FIELD_COUNT; i++)
        if (field_of_slot_field[i] == field) return (SlotField)i;
    return SLOT_FIELD_None;
}
