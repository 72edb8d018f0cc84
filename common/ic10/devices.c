#include "common/ic10/devices.h"

#include "common/ic10/execution.h"
#include "common/ic10/slot_access.h"
#include "common/things/logic.h"

static double *channel_of(const World *world, uint32_t cable, Field field) {
    if (field < FIELD_Channel0 || field > FIELD_Channel7) return NULL;
    return &world->cables.items[cable].channels[field - FIELD_Channel0];
}

static bool read_field(const World *world, Device device, Field field, double *value) {
    if (device.thing) return thing_read(world, device.thing, field, value);
    const double *channel = channel_of(world, device.cable, field);
    if (channel) *value = *channel;
    return channel;
}

static bool load_field(World *world, Device device, Field field, double *value) {
    return device.thing ? thing_read_for_chip(world, device.thing, field, value)
                        : read_field(world, device, field, value);
}

static bool write_field(World *world, Device device, Field field, double value) {
    if (device.thing) return thing_write(world, device.thing, field, with_plain_nan(value));
    double *channel = channel_of(world, device.cable, field);
    if (!channel) return false;
    *channel = with_plain_nan(value);
    mark_changed(&world->changes, CHANGED_CABLE, device.cable);
    return true;
}

Fault test_device(const Execution *execution, Operation operation, const Arguments *arguments, bool *holds) {
    const Device device = arguments->device;
    const Field field = field_of_number(arguments->numbers[0]);
    double ignored;
    if (operation == DO_present || operation == DO_missing)
        *holds = device_is_present(device) == (operation == DO_present);
    else if (!device_is_present(device))
        return FAULT_DeviceNotFound;
    else if (operation == DO_unwritable && device.thing)
        *holds = !thing_can_write(device.thing, field);
    else
        *holds = !read_field(execution->world, device, field, &ignored);
    return FAULT_None;
}

static Fault use_held_memory(World *world, Thing *thing, Operation operation, const Arguments *arguments) {
    Holdings *held = thing->holdings;
    const int32_t address = to_int32(arguments->numbers[0]);
    const bool is_inside = address >= 0 && (uint32_t)address < prefab_memory_size(thing->prefab_info);
    if (operation == DO_get) {
        if (!is_inside) return FAULT_Unknown;
        *arguments->result = held && (uint32_t)address < held->memory.count ? held->memory.items[address] : 0;
        return FAULT_None;
    }
    if (operation == DO_put && !is_inside) return address < 0 ? FAULT_StackUnderFlow : FAULT_StackOverFlow;
    if (operation == DO_put)
        holdings_put_memory(&thing->holdings, (uint32_t)address, with_plain_nan(arguments->numbers[1]));
    else if (held)
        held->memory.count = 0;
    thing_changed(world, thing);
    return FAULT_None;
}

// A housing's memory is its chip's stack. A sorter's or a printer's only holds what was put there.
static Fault use_memory(World *world, Operation operation, bool by_id, const Arguments *arguments) {
    Thing *thing = arguments->device.thing;
    if (thing && !type_holds_chip(thing->type) && prefab_memory_size(thing->prefab_info))
        return use_held_memory(world, thing, operation, arguments);
    if (!thing || !type_holds_chip(thing->type))
        return operation == DO_get || (operation == DO_clear && !by_id) ? FAULT_MemoryNotReadable
                                                                        : FAULT_MemoryNotWriteable;
    Chip *chip = chip_of(thing);
    if (!chip->program) return FAULT_DeviceNotFound;
    if (operation == DO_get)
        return chip_read_stack(chip, arguments->numbers[0], arguments->result) ? FAULT_Unknown : FAULT_None;
    thing_changed(world, thing);
    if (operation == DO_put) return chip_write_stack(chip, arguments->numbers[0], arguments->numbers[1]);
    chip->stack_count = 0;
    return FAULT_None;
}

Fault use_device(Execution *execution, const Statement *statement, const Arguments *arguments) {
    const Operation operation = statement->operation;
    const bool by_id =
        operands_of(execution->chip->program, statement)[operation == DO_read || operation == DO_get].role == ROLE_ID;
    const Device device = arguments->device;
    const double *numbers = arguments->numbers;
    const double selector = numbers[0];
    if (!device_is_present(device)) return operation == DO_read && by_id ? FAULT_Unknown : FAULT_DeviceNotFound;
    switch (operation) {
    case DO_read:
        if (selector == FIELD_None) return FAULT_LogicTypeIsNone;
        return load_field(execution->world, device, field_of_number(selector), arguments->result)
                   ? FAULT_None
                   : FAULT_IncorrectLogicType;
    case DO_write:
        if (selector == FIELD_None && !by_id) return FAULT_LogicTypeIsNone;
        return write_field(execution->world, device, field_of_number(selector), arguments->numbers[1])
                   ? FAULT_None
                   : FAULT_IncorrectLogicType;
    case DO_read_slot: return chip_read_slot(execution->world, device.thing, numbers[0], numbers[1], arguments->result);
    case DO_write_slot: return chip_write_slot(execution->world, device.thing, numbers[0], numbers[1], numbers[2]);
    case DO_read_reagent: return chip_read_reagent(device.thing, numbers[0], numbers[1], arguments->result);
    case DO_map_reagent: return chip_map_reagent(device.thing, numbers[0], arguments->result);
    default: return use_memory(execution->world, operation, by_id, arguments);
    }
}
