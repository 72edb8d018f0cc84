#include "common/ic10/slot_access.h"

#include "common/things/reagents.h"
#include "common/things/slots.h"

static SlotField slot_field_of_number(double number) {
    return number >= 0 && number < SLOT_FIELD_COUNT ? (SlotField)number : SLOT_FIELD_None;
}

Fault chip_read_slot(const World *world, const Thing *thing, double slot, double field, double *value) {
    const bool done = thing && slot_read(world, thing, (uint32_t)to_int32(slot), slot_field_of_number(field), value);
    return done ? FAULT_None : FAULT_IncorrectLogicType;
}

Fault chip_write_slot(World *world, Thing *thing, double slot, double field, double value) {
    if (!thing || !thing->prefab_info || !thing->prefab_info->slots_writable) return FAULT_DeviceNotSlotWriteable;
    const bool done =
        slot_write(world, thing, (uint32_t)to_int32(slot), slot_field_of_number(field), with_plain_nan(value));
    return done ? FAULT_None : FAULT_IncorrectLogicSlotType;
}

Fault chip_read_reagent(const Thing *thing, double mode, double hash, double *value) {
    if (!(mode >= REAGENT_CONTENTS && mode <= REAGENT_TOTAL_CONTENTS)) return FAULT_UnhandledReagentMode;
    if (!thing || !prefab_holds_reagents(thing->prefab_info)) return FAULT_IncorrectReagentDevice;
    *value = reagent_amount(thing, to_int32(hash), (ReagentMode)mode);
    return FAULT_None;
}

Fault chip_map_reagent(const Thing *thing, double hash, double *value) {
    if (!thing || !prefab_holds_reagents(thing->prefab_info)) return FAULT_MemoryNotReadable;
    *value = reagent_supplier(to_int32(hash));
    return FAULT_None;
}
